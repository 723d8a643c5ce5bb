"""Words an analysis for the terminal."""

from collections.abc import Callable

import click

from trellis.base.errors import counted
from trellis.cli.output import print_board, print_json, table
from trellis.cli.progress import on_terminal
from trellis.cli.streams import echo
from trellis.rules.position import Position, unwrap
from trellis.rules.record import turns
from trellis.rules.wording import outcome, percent
from trellis.search.analysis import Analysis, RankedMove

_LINE_WIDTH = 56


def proof(found: Analysis | RankedMove) -> str:
    """What is proven about a value, if anything."""
    if not found.exact:
        return ""
    if found.value not in (0, 1):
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


def headline(analysis: Analysis) -> str:
    """The whole answer in one line."""
    if analysis.result:
        return outcome(analysis.result)
    advice = f"best turn {' '.join(analysis.turn)}" if analysis.best else "chance to move"
    parts = [f"{analysis.player} {percent(analysis.value, analysis.exact)}", proof(analysis), advice]
    return ", ".join(filter(None, parts))


def effort(analysis: Analysis) -> str:
    if analysis.engine == "table":
        return "from the exact table"
    work = counted(analysis.nodes, "simulation" if analysis.engine == "mcts" else "node")
    return f"{analysis.engine}, depth {analysis.depth}, {work}, {analysis.seconds:.1f} s"


def watcher(show: Callable[[str], None]) -> Callable[[Analysis], None] | None:
    """A search's `progress` callback, if anyone is watching."""
    return (lambda so_far: show(f"{headline(so_far)} ({effort(so_far)})")) if on_terminal() else None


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
    rows = [["#" if analysis.best else "chance", "move" if analysis.best else "outcome", analysis.player, "", "line"]]
    for rank, move in enumerate(analysis.moves, start=1):
        lead = str(rank) if move.probability is None else percent(move.probability, exact=True)
        value = percent(move.value, move.exact)
        rows.append([lead, click.style(move.move, bold=True), value, proof(move), by_turns(position, move.line)])
    if not any(move.exact for move in analysis.moves):
        rows = [[*row[:3], row[4]] for row in rows]
    echo(f"\n{table(rows, '><><<'[: len(rows[0])])}\n")
    echo(f"{click.style(headline(analysis), bold=True)}\n{click.style(effort(analysis), dim=True)}")
