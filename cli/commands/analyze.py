"""`analyze`: the best moves of one position, or one line for each of many."""

import math
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from threading import Event
from typing import Any

import click

import trellis
from trellis.base.errors import PositionError, printable
from trellis.cli import answers, interruption, options
from trellis.cli.output import complain, print_json
from trellis.cli.progress import interruptible, live_line
from trellis.cli.questions import Questions
from trellis.cli.streams import echo
from trellis.rules import sources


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
@click.option("--evaluator", metavar="FILE:NAME", help="Guide MCTS by this Python function over batches.")
@options.choice
@options.moves
@click.option(
    "--out",
    type=options.Destination(),
    metavar="PICTURE",
    help="Also draw the board with the best turn, as .svg or .png.",
)
@click.option("--why", is_flag=True, help="Say what speaks for the best turn.")
@click.option("--why-not", metavar="STEPS", help="Say what speaks against these steps.")
@click.option("--threat", is_flag=True, help="Say what another player threatens.")
@options.as_json
def command(
    files: tuple[str, ...], choice: options.Choice, moves: str | None, out: str | None, as_json: bool, **settings: Any
) -> int:
    """Find the best moves in a position.

    FILE is a position file, - for standard input, or a game's name for its start. Several files, a .jsonl file or
    a run's folder get one line for each position. Ctrl-C prints the best result so far.
    """
    asked = Questions(*map(settings.pop, Questions._fields))
    entries = _entries(files, choice)
    first = list(islice(entries, 2 if files == ("-",) else 1))
    if len(first) == len(files) == 1 and (choice.singles_out or not sources.holds_lines(files[0])):
        if isinstance(first[0], PositionError):
            raise first[0]
        return _analyze_one(choice.load(first[0], moves), out, as_json, asked, settings)
    if out is not None:
        raise click.UsageError("--out draws one position, and there are several")
    if asked != Questions():
        raise click.UsageError("--why, --why-not and --threat are about one position, and there are several")
    return _analyze_many(chain(first, entries), choice, moves, as_json, settings)


def _entries(files: Iterable[str], choice: options.Choice) -> Iterator[sources.Entry | PositionError]:
    for file in files:
        try:
            yield from choice.entries(file)
        except PositionError as error:
            yield error


def _search(position: trellis.Position, stop: Event, settings: dict[str, Any]) -> trellis.Analysis:
    with live_line() as show:
        return trellis.analyze(position, stop=stop, progress=answers.watcher(position, show), **settings)


def _analyze_one(
    position: trellis.Position, out: str | None, as_json: bool, asked: Questions, settings: dict[str, Any]
) -> int:
    asked.check(position)
    if out is not None:
        from trellis.draw import save_picture

        save_picture(position, out)  # What cannot be drawn is refused now, and not after a long search.
    with interruptible() as stop:
        analysis = answers.report(
            position,
            lambda: _search(position, stop, settings),
            as_json,
            partial(asked.answer, position, settings, stop),
        )
    if out is not None:
        save_picture(position, out, analysis)
    awaited = settings["time"] == math.inf  # Then Ctrl-C is the limit that was asked for.
    return interruption.STATUS if stop.is_set() and not awaited else 0


def _analyze_many(
    entries: Iterable[sources.Entry | PositionError],
    choice: options.Choice,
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
            position = choice.load(entry, moves)
        except PositionError as error:
            exit_status = 2
            complain(str(error))
            if as_json:
                print_json({"error": str(error)})
            continue
        with interruptible() as stop:
            analysis = _search(position, stop, settings)
        if as_json:
            print_json({"source": entry.place} | analysis.to_dict())
        else:
            echo(f"{printable(entry.place)}: {answers.headline(position, analysis)}")
        if stop.is_set():
            return interruption.STATUS
    return exit_status
