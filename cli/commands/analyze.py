"""`analyze`: the best moves of one position, or one line for each of many."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import click

import trellis
from trellis import sources
from trellis.cli import findings, options
from trellis.cli.output import complain, print_json
from trellis.cli.progress import interruptible, live_line
from trellis.errors import PositionError, printable


@click.command("analyze")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@options.engine
@click.option("--time", type=options.Seconds(), help="Stop after this long; inf waits for Ctrl-C.  [default: 1]")
@options.nodes
@options.depth
@click.option("--top", type=options.Whole(1), metavar="K", default=3, help="Rank the best K moves.  [default: 3]")
@options.threads
@options.memory
@options.seed
@options.weights
@options.moves
@click.option("--out", metavar="PICTURE", help="Also draw the board with the best turn, as .svg or .png.")
@options.as_json
def command(files: tuple[str, ...], moves: str | None, out: str | None, as_json: bool, **settings: Any) -> int:
    """Find the best moves in a position.

    FILE is a position file, - for standard input, or a game's name for its start. Several files, or a .jsonl file of
    positions, get one line each. Ctrl-C prints the best result so far.
    """
    entries = _entries(files)
    first = list(islice(entries, 2 if files == ("-",) else 1))
    if len(first) == len(files) == 1 and not sources.holds_lines(files[0]):
        if isinstance(first[0], PositionError):
            raise first[0]
        _analyze_one(options.after_moves(first[0].load(), moves, first[0].place), out, as_json, settings)
        return 0
    if out is not None:
        raise click.UsageError("--out draws one position, and there are several")
    return _analyze_many(chain(first, entries), moves, as_json, settings)


def _entries(files: Iterable[str]) -> Iterator[sources.Entry | PositionError]:
    for file in files:
        try:
            yield from sources.entries(file)
        except PositionError as error:
            yield error


def _search(position: trellis.Position, settings: dict[str, Any]) -> tuple[trellis.Analysis, bool]:
    """The analysis, and whether Ctrl-C cut it short."""
    with interruptible() as stop, live_line() as show:
        return trellis.analyze(position, stop=stop, progress=findings.watcher(show), **settings), stop.is_set()


def _analyze_one(position: trellis.Position, out: str | None, as_json: bool, settings: dict[str, Any]) -> None:
    if out is not None:
        from trellis.draw import save_picture

        save_picture(position, out)  # A bad name is refused now, and not after a long search.
    analysis = findings.report(position, lambda: _search(position, settings)[0], as_json)
    if out is not None:
        save_picture(position, out, analysis)


def _analyze_many(
    entries: Iterable[sources.Entry | PositionError],
    moves: str | None,
    as_json: bool,
    settings: dict[str, Any],
) -> int:
    """A bad position costs its own line and the exit status, not the rest of the batch."""
    exit_status = 0
    for entry in entries:
        try:
            if isinstance(entry, PositionError):
                raise entry
            position = options.after_moves(entry.load(), moves, entry.place)
        except PositionError as error:
            exit_status = 2
            complain(str(error))
            if as_json:
                print_json({"error": str(error)})
            continue
        analysis, interrupted = _search(position, settings)
        if as_json:
            print_json({"source": entry.place} | analysis.to_dict())
        else:
            click.echo(f"{printable(entry.place)}: {findings.headline(analysis)}")
        if interrupted:
            return 130
    return exit_status
