"""Words an analysis for the terminal."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import click

from trellis.base.errors import counted
from trellis.cli.output import paragraph, print_board, print_json
from trellis.cli.progress import on_terminal
from trellis.cli.streams import echo
from trellis.rules.contract import is_for_points
from trellis.rules.narration import by_player, ending_words, line_words, turn_words, turns_of
from trellis.rules.position import Position, unwrap
from trellis.rules.wording import game_over, percent, prospects, side_value, worth
from trellis.search.analysis import Analysis, RankedMove

_LINE_WIDTH = 56
_REPLIES, _REPLY_WIDTH = 3, 80  # After the first reply, turns are said while they fit.


class Remark(NamedTuple):
    """An answer to a further question, in JSON and in words."""

    key: str
    data: object
    title: str
    text: str


def proof(position: Position, player: str, found: Analysis | RankedMove) -> str:
    """What is proven about a player's value, if anything."""
    if not found.exact:
        return ""
    if is_for_points(unwrap(position)[0]) or side_value(position, player, found.value) not in (0, 1):
        return "exact"
    verb = "wins" if found.value else "loses"
    return f"{verb} in {counted(found.ends_in, 'step')}" if found.ends_in else f"{verb} for certain"


def by_turns(position: Position, line: tuple[str, ...]) -> str:
    """A line with a bar between its turns, cut after the last turn that fits, or within a very long first one."""
    text = " | ".join(" ".join(step.token for step in turn) for turn in turns_of(position, line))
    if len(text) <= _LINE_WIDTH:
        return text
    fitting = text[:_LINE_WIDTH]
    return f"{fitting.rpartition(' |')[0] or fitting.rpartition(' ')[0]} ..."


def with_tokens(position: Position, steps: Sequence[str]) -> str:
    """Steps in words, and then as they are typed, unless the words begin with that."""
    words, tokens = turn_words(position, steps), " ".join(steps)
    return words if words.partition(" (")[0] == tokens else f"{words} ({tokens})"


def headline(position: Position, analysis: Analysis) -> str:
    """The whole answer in one line."""
    if analysis.result:
        return game_over(position)
    turn = analysis.turn[: 1 if len(position.players) == 1 else None]
    advice = f"best turn: {with_tokens(position, turn)}" if analysis.best else "chance to move"
    value = prospects(position, {analysis.player: analysis.value}, analysis.exact)
    return ", ".join(filter(None, [value, proof(position, analysis.player, analysis), advice]))


def effort(analysis: Analysis) -> str:
    if analysis.engine == "table":
        return "from the exact table"
    work = counted(analysis.nodes, "simulation" if analysis.engine == "mcts" else "node")
    return f"{analysis.engine}, depth {analysis.depth}, {work}, {analysis.seconds:.1f} s"


def watcher(position: Position, show: Callable[[str], None]) -> Callable[[Analysis], None] | None:
    """A search's `progress` callback, if anyone is watching."""
    return (lambda so_far: show(f"{headline(position, so_far)} ({effort(so_far)})")) if on_terminal() else None


def report(
    position: Position,
    search: Callable[[], Analysis],
    as_json: bool,
    remarks: Callable[[Analysis], Sequence[Remark]] = lambda _: (),
) -> Analysis:
    """Run a search and print its result. A person sees the board while waiting; a script gets all or nothing."""
    if not as_json and on_terminal():
        print_board(position)
    analysis = search()
    if as_json:
        print_json(analysis.to_dict() | {remark.key: remark.data for remark in remarks(analysis)})
        return analysis
    if not on_terminal():
        print_board(position)
    if analysis.result:
        echo(str(ending_words(position)))
    else:
        _print_moves(position, analysis)
    for remark in remarks(analysis):
        echo(f"\n{click.style(paragraph(remark.title), bold=True)}\n{paragraph(remark.text)}")
    return analysis


def _print_moves(position: Position, analysis: Analysis) -> None:
    """For each line the turn in words, the replies, and the tokens. Two orders of one turn are one line."""
    moves = [move for move in analysis.moves if move.same_as is None]
    leads = [
        f"{rank}." if move.probability is None else f"{percent(move.probability, exact=True):>6} likely:"
        for rank, move in enumerate(moves, start=1)
    ]
    values = [worth(position, analysis.player, move.value, move.exact) for move in moves]
    echo()
    for move, lead, value in zip(moves, leads, values, strict=True):
        front = f"{lead:>{max(map(len, leads))}} {value:>{max(map(len, values))}}  "
        indent, (turn, *replies) = " " * len(front), line_words(position, move.line[: _shown(position, move)])
        proven = proof(position, analysis.player, move)
        words = paragraph(turn.words + f": {proven}" * bool(proven), indent)
        echo(front + click.style(words.lstrip(), bold=True))
        while len(replies) > 1 and len(by_player(position, replies)) > _REPLY_WIDTH:
            replies.pop()
        if replies:
            echo(paragraph(by_player(position, replies), indent))
        orders = "".join(f"; or {other.move} first" for other in analysis.moves if other.same_as == move.move)
        echo(click.style(indent + by_turns(position, move.line) + orders, dim=True))
    echo(f"\n{click.style(headline(position, analysis), bold=True)}")
    if len(position.teams or position.players) > (1 if is_for_points(unwrap(position)[0]) else 2):
        echo(prospects(position, analysis.values, analysis.exact))
    echo(click.style(effort(analysis), dim=True))


def _shown(position: Position, move: RankedMove) -> int:
    """How many steps of a line may be put into words."""
    return sum(map(len, turns_of(position, move.line)[: 1 + _REPLIES]))
