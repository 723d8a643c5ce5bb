"""Words an analysis for the terminal."""

from collections.abc import Callable

import click

from trellis.base.errors import counted
from trellis.cli.output import print_board, print_json, table
from trellis.cli.progress import on_terminal
from trellis.cli.streams import echo
from trellis.rules.contract import is_for_points
from trellis.rules.position import Position, unwrap
from trellis.rules.record import turns
from trellis.rules.wording import game_over, percent, prospects, side_name, side_value, worth
from trellis.search.analysis import Analysis, RankedMove

_LINE_WIDTH = 56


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
    text = " | ".join(" ".join(steps) for _, steps in turns(*unwrap(position), line))
    if len(text) <= _LINE_WIDTH:
        return text
    fitting = text[:_LINE_WIDTH]
    return f"{fitting.rpartition(' |')[0] or fitting.rpartition(' ')[0]} ..."


def headline(position: Position, analysis: Analysis) -> str:
    """The whole answer in one line."""
    if analysis.result:
        return game_over(position)
    advice = f"best turn {' '.join(analysis.turn)}" if analysis.best else "chance to move"
    value = prospects(position, {analysis.player: analysis.value}, analysis.exact)
    parts = [value, proof(position, analysis.player, analysis), advice]
    return ", ".join(filter(None, parts))


def effort(analysis: Analysis) -> str:
    if analysis.engine == "table":
        return "from the exact table"
    work = counted(analysis.nodes, "simulation" if analysis.engine == "mcts" else "node")
    return f"{analysis.engine}, depth {analysis.depth}, {work}, {analysis.seconds:.1f} s"


def watcher(position: Position, show: Callable[[str], None]) -> Callable[[Analysis], None] | None:
    """A search's `progress` callback, if anyone is watching."""
    return (lambda so_far: show(f"{headline(position, so_far)} ({effort(so_far)})")) if on_terminal() else None


def report(position: Position, search: Callable[[], Analysis], as_json: bool) -> Analysis:
    """Run a search and print its result. A person sees the board while waiting; a script gets all or nothing."""
    if not as_json and on_terminal():
        print_board(position)
    analysis = search()
    if as_json:
        print_json(analysis.to_dict())
        return analysis
    if not on_terminal():
        print_board(position)
    if not analysis.result:
        _print_moves(position, analysis)
    return analysis


def _print_moves(position: Position, analysis: Analysis) -> None:
    player, side = analysis.player, side_name(position, analysis.player)
    rows = [["#" if analysis.best else "chance", "move" if analysis.best else "outcome", side, "", "line"]]
    for rank, move in enumerate(analysis.moves, start=1):
        lead = str(rank) if move.probability is None else percent(move.probability, exact=True)
        value, proven = worth(position, player, move.value, move.exact), proof(position, player, move)
        rows.append([lead, click.style(move.move, bold=True), value, proven, by_turns(position, move.line)])
    if not any(move.exact for move in analysis.moves):
        rows = [[*row[:3], row[4]] for row in rows]
    echo(f"\n{table(rows, '><><<'[: len(rows[0])])}\n")
    echo(click.style(headline(position, analysis), bold=True))
    if len(position.teams or position.players) > (1 if is_for_points(unwrap(position)[0]) else 2):
        echo(prospects(position, analysis.values, analysis.exact))
    echo(click.style(effort(analysis), dim=True))
