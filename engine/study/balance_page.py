"""A balance study as a page with plots and heat maps."""

from collections.abc import Mapping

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
    overview = words.overview(variants)
    for number, row in enumerate(overview[1:], start=1):
        row[0] = tag("a", row[0], href=f"#variant-{number}")
    scores = plots.scores(
        [(found.variant, found.score, found.exact) for found in variants], "starter's score", wide=True
    )
    parts = [
        _table(overview, f"=<{'>' * (len(overview[0]) - 3)}="),
        figure(scores, ""),
        note(
            f"A score counts a win as 1 and a draw as ½. Brackets and bars are 95% intervals. Each variant had "
            f"{variants[0].games} games between equal engines, {balance.engine} with seed {balance.seed}, and as many "
            "again for its openings and for skill. Stronger players, and people, may fare otherwise."
        ),
    ]
    for number, found in enumerate(variants, start=1):
        parts += [tag("h2", found.variant, id=f"variant-{number}"), *_section(found)]
    return page(f"Balance of {balance.game}", parts)


def _section(found: Measures) -> list[Markup]:
    openings = words.openings(found.openings, found.starter)
    plotted = [(row.move, row.score, row.exact) for row in found.openings[:_PLOTTED_OPENINGS]]
    parts = [
        *(tag("p", tag("strong", "Warning: "), warning) for warning in words.warnings(found)),
        side_by_side(
            tag("div", _table(words.summary(found), "<>")),
            tag("div", _table(words.endings(found), "<<>"), _table(words.actions(found), "<>>")),
        ),
        note("The nearer to 50% the score with more thinking, the more the game is decided by luck or by the side."),
        side_by_side(
            figure(plots.lengths(found.games_by_turns), "Length of a game"),
            figure(plots.branching(found.branching_by_tenth), "Choice as a game goes on"),
        ),
    ]
    if found.heat:
        maps = [figure(_heat_map(found.start, cells), f"Where {player} played") for player, cells in found.heat.items()]
        parts += [tag("h3", "Heat map"), note("Steps that land on each cell, per 100 games."), side_by_side(*maps)]
    if found.openings:
        parts += [
            tag("h3", "Openings"),
            note("Games that began with one random action. “Search” is what the engine thought just after it."),
            side_by_side(
                _table(openings, "<" + ">" * (len(openings[0]) - 1)),
                figure(plots.scores(plotted, f"score of {found.starter}"), ""),
            ),
        ]
    return parts


def _table(rows: words.Rows, alignments: str) -> Markup:
    """A table whose intervals are in small type."""

    def cell(content: str, side: str) -> str:
        value, bracket, interval = content.partition(" (")
        return tag("span", f"{value} ", tag("small", f"({interval}")) if bracket and side == ">" else content

    return table([list(map(cell, row, alignments)) for row in rows], alignments)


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
