"""A review as a page with a graph and diagrams."""

from collections.abc import Iterable

from trellis.draw import svg
from trellis.rules.position import Position, origin_of
from trellis.rules.wording import points, status
from trellis.study import plots
from trellis.study.page import Markup, figure, note, page, side_by_side, table, tag
from trellis.study.review_words import advice, explanation, figures, totals
from trellis.study.reviewing import Review, Turn

MAX_DIAGRAMS = 24  # Turns, the costliest


def review_page(review: Review) -> str:
    position = review.position
    marked = [turn for turn in review.turns if turn.mark]
    pictured = {turn.number: turn for turn in sorted(marked, key=lambda turn: -turn.loss)[:MAX_DIAGRAMS]}
    graph = plots.course(review.values, {turn.number: str(turn.mark) for turn in marked}, position.players[0])
    parts = [
        tag("p", f"{' against '.join(_names(position))}; {status(position)}."),
        side_by_side(figure(graph, f"Win chance of {position.players[0]}"), table(totals(review), "<>>")),
        note(explanation(review)),
        tag("h2", "Turns"),
        _turn_table(review, pictured),
    ]
    if pictured:
        parts.append(tag("h2", "What was better"))
    here = origin_of(position)
    for _, turn in sorted(pictured.items()):
        for step in position.history[len(here.history) : turn.start + turn.agrees_for]:
            here = here.play(step)
        parts += _comparison(turn, here)
    parts += [tag("h2", "The end of the record"), figure(svg(position), "")]
    return page(f"Review of a game of {position.game}", parts)


def _names(position: Position) -> list[str]:
    """The players, each with the name that `info.players` gives it, as in a tournament's records."""
    info = position.to_dict().get("info")
    names = info.get("players") if isinstance(info, dict) else None
    names = names if isinstance(names, dict) else {}
    return [f"{player} ({names[player]})" if player in names else player for player in position.players]


def _tokens(steps: Iterable[str]) -> Markup:
    return Markup(" ".join(tag("code", step) for step in steps))


def _turn_table(review: Review, pictured: dict[int, Turn]) -> Markup:
    heading, *lines = figures(review)
    rows = [["turn", "player", "played", *heading, "mark", "better"]]
    for turn, cells in zip(review.turns, lines, strict=True):
        link = f"#turn-{turn.number}" if turn.number in pictured else ""
        mark = tag("a", turn.mark, class_=turn.mark, href=link) if turn.mark else ""
        better = tag("strong", _tokens(advice(turn))) if turn.mark else ""
        rows.append([str(turn.number), turn.player, _tokens(turn.steps), *cells, mark, better])
    return table(rows, f"><={'>' * len(heading)}<=")


def _comparison(turn: Turn, position: Position) -> list[Markup]:
    """The steps played beside the better ones, from the position in which the player chose."""
    played, better = turn.steps[turn.agrees_for :], turn.better[turn.agrees_for :]
    mark = tag("span", str(turn.mark), class_=str(turn.mark))
    return [
        tag("h3", f"Turn {turn.number}, {turn.player}: ", mark, f" ({points(-turn.loss)})", id=f"turn-{turn.number}"),
        side_by_side(
            figure(svg(position, played), f"Played: {' '.join(played)}"),
            figure(svg(position, better), f"Better: {' '.join(better)}"),
        ),
    ]
