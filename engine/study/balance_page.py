"""A balance study as a page with plots and heat maps."""

from collections.abc import Mapping, Sequence

from trellis.base.errors import counted
from trellis.draw.picture import scene_svg
from trellis.rules.position import Position, unwrap
from trellis.rules.shapes import INK, group, polygon, text
from trellis.study import balance_words as words
from trellis.study import plots
from trellis.study.estimates import Estimate
from trellis.study.measures import Balance, Measures
from trellis.study.page import Markup, figure, note, page, side_by_side, table, tag

_HEAT, _VEIL = "#b33c00", "#ffffff"
_PLOTTED_OPENINGS = 60


def balance_page(balance: Balance) -> str:
    variants = balance.variants
    parts = [
        _findings(balance.findings),
        note(
            f"A score is a side's share of the win, and brackets and bars are 95% intervals. The engine was "
            f"{balance.engine}, with seed {balance.seed}. Stronger players, and people, may fare otherwise."
        ),
    ]
    if balance.candidates:
        parts += [tag("h2", "The search for the fairest"), _table(words.candidates(balance.candidates))]
    if len(variants) > 1:
        parts += _comparison(balance)
    for number, found in enumerate(variants, start=1):
        own = [_findings(found.findings)] if len(variants) > 1 else []
        parts += [tag("h2", found.variant, id=f"variant-{number}"), *own, *_section(found)]
    return page(f"Balance of {balance.game}", parts)


def _findings(sentences: Sequence[str]) -> Markup:
    return tag("ul", *(tag("li", tag("strong", text) if text.startswith("Warning") else text) for text in sentences))


def _comparison(balance: Balance) -> list[Markup]:
    overview = words.overview(balance.variants)
    for number, row in enumerate(overview.rows[1:], start=1):
        row[0] = tag("a", row[0], href=f"#variant-{number}")
    rows = [(found.variant, found.score, found.exact) for found in balance.variants]
    parts = [_table(overview), figure(plots.scores(rows, "starter's score", _even(balance.variants), wide=True), "")]
    return [*parts, _table(words.differences(balance))] if balance.differences else parts


def _section(found: Measures) -> list[Markup]:
    parts = [
        note(f"{counted(found.games, 'game')} between equal engines, with {found.evaluation}: {words.verdict(found)}."),
        _table(words.seats(found)),
        side_by_side(tag("div", _table(words.summary(found))), tag("div", _table(words.endings(found)))),
        side_by_side(
            figure(plots.lengths(found.games_by_turns), "Length of a game"),
            figure(plots.branching(found.branching_by_tenth), "Choice as a game goes on"),
        ),
    ]
    if found.actions:
        parts += [tag("h3", "Kinds of move"), _table(words.actions(found))]
    if any(row.loss for row in found.actions):
        parts.append(
            note("“Lost without it” is the points of score that a side loses when it alone must avoid the kind.")
        )
    if found.heat:
        maps = [figure(_heat_map(found.start, cells), f"Where {player} played") for player, cells in found.heat.items()]
        parts += [tag("h3", "Heat map"), note("Steps that land on each cell, per 100 games."), side_by_side(*maps)]
    if found.openings:
        plotted = [(row.move, row.score, row.exact) for row in found.openings[:_PLOTTED_OPENINGS]]
        parts += [
            tag("h3", "Openings"),
            note(
                "Games that began with one random action. “Search” is what the engine thought just after it. Where "
                "no standing is given, the order may be luck."
            ),
            side_by_side(
                _table(words.openings(found.openings, found)),
                figure(plots.scores(plotted, f"score of {found.starter}", _even([found])), ""),
            ),
        ]
    return parts


def _even(variants: Sequence[Measures]) -> list[float] | None:
    """Each equal share of the win that the variants have; None if a score is in points."""
    if any(words.unit(found) == 1 for found in variants):
        return None
    return sorted({1 / len(found.seats) for found in variants if len(found.seats) > 1})


def _table(figures: words.Table) -> Markup:
    """A table whose intervals are in small type."""

    def cell(content: str, side: str) -> str:
        value, bracket, interval = content.partition(" (")
        return tag("span", f"{value} ", tag("small", f"({interval}")) if bracket and side == ">" else content

    return table([list(map(cell, row, figures.alignments)) for row in figures.rows], figures.alignments)


def _heat_map(start: Position, landings: Mapping[str, Estimate]) -> str:
    """The starting board, faded, under a tint and a number for each cell."""
    rules, state = unwrap(start)
    scene = rules.scene(state)
    assert scene is not None
    scene.panels.clear()
    hottest = max((estimate.mean for estimate in landings.values()), default=0)
    for name, cell in scene.cells.items():
        scene.draw(group(polygon(cell.corners, _VEIL), opacity=0.65))
        if name in landings:
            heat, label = landings[name].mean / hottest, f"{100 * landings[name].mean:.0f}"
            scene.draw(group(polygon(cell.corners, _HEAT), opacity=round(0.9 * heat, 2)))
            scene.draw(text(cell.center, label, 0.32, _VEIL if heat > 0.8 else INK, bold=True))
    return scene_svg(scene)
