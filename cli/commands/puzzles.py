"""`trellis puzzles`: positions in which one turn wins, or is clearly best."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from trellis.base.errors import PositionError, counted, printable
from trellis.base.storage import require_writable, write_atomically
from trellis.cli import interruption, options
from trellis.cli.output import complain
from trellis.cli.progress import interruptible, progress_bar
from trellis.cli.streams import echo
from trellis.rules import sources
from trellis.rules.position import Position

if TYPE_CHECKING:
    from trellis.study.puzzle import Puzzle


@click.command("puzzles")
@click.argument("games", metavar="GAME...", nargs=-1, required=True)
@click.option("--count", type=options.Whole(1, 10_000), metavar="N", default=20, help="How many.  [default: 20]")
@click.option("--out", type=options.Destination(), metavar="FILE.jsonl", default="-",
              help="One position on each line.  [default: standard output]")  # fmt: skip
@click.option("--page", type=options.Destination(), metavar="FILE.html",
              help="The page to print.  [default: beside --out]")  # fmt: skip
@click.option("--from-games", is_flag=True, help="Look through a record's moves even if it is unfinished.")
@click.option("--player", metavar="NAME", help="From records, take only the turns of this person, agent or side.")
@options.seed
@options.memory
@options.changes
def command(
    games: tuple[str, ...],
    count: int,
    out: str,
    page: str | None,
    from_games: bool,
    player: str | None,
    seed: int,
    memory: int | None,
    changes: dict[str, object] | None,
) -> int:
    """Make puzzles, and a page of them to print.

    GAME is a game's name or a position file, from which self-play begins. Finished games, folders, .jsonl files and
    several files are looked through instead. Ctrl-C writes the puzzles found so far.
    """
    from trellis.study import puzzling

    page = _page_for(out, page, games)
    entries = [entry for game in games for entry in sources.records(game)]
    faults: list[PositionError] = []
    alone = len(entries) == 1 and not sources.is_plain_folder(games[0])
    start = entries[0].load(changes=changes) if alone else None
    with interruptible() as stop, progress_bar("finding puzzles") as advance:
        so_far = iter(range(1, count + 1))

        def progress(puzzle: "Puzzle") -> None:
            advance(next(so_far) / count)

        advance(0)
        if start and not (start.result or from_games or player):
            found = puzzling.puzzles(start, count, seed=seed, memory=memory, stop=stop, progress=progress)
        else:
            records = [start] if start else _loaded(entries, changes, faults)
            found = puzzling.puzzles_from(records, count, player=player, memory=memory, stop=stop, progress=progress)
    if found:
        _write(sorted(found, key=lambda puzzle: puzzle.difficulty or 0), out, page)
    if len(found) < count and not stop.is_set():
        amount = f"only {counted(len(found), 'puzzle')}" if found else "no puzzle"
        click.echo(f"warning: found {amount} in {printable(', '.join(islice(games, 3)))}", err=True)
    return interruption.STATUS if stop.is_set() else 2 if faults else 0


def _page_for(out: str, page: str | None, games: Iterable[str]) -> str | None:
    if out != "-" and not out.lower().endswith((".jsonl", ".ndjson")):
        raise PositionError(f"{printable(out)}: the puzzles' name must end in .jsonl")
    if page is not None and not page.lower().endswith((".html", ".htm")):
        raise PositionError(f"{printable(page)}: the page's name must end in .html")
    if out == "-":
        return page
    read = {path.resolve() for game in games for path in (Path(game), Path(game, sources.RUN_GAMES))}
    if Path(out).resolve() in read:
        raise PositionError(f"{printable(out)}: holds the games, so the puzzles cannot go there")
    require_writable(page := page or str(Path(out).with_suffix(".html")))
    return page


def _loaded(
    entries: Iterable[sources.Entry], changes: dict[str, object] | None, faults: list[PositionError]
) -> Iterator[Position]:
    """A bad record costs a message and the exit status, not the others."""
    for entry in entries:
        try:
            yield entry.load(changes=changes)
        except PositionError as error:
            faults.append(error)
            complain(str(error))


def _write(found: list["Puzzle"], out: str, page: str | None) -> None:
    lines = "\n".join(json.dumps(puzzle.to_dict(), allow_nan=False) for puzzle in found)
    echo(lines) if out == "-" else write_atomically(out, f"{lines}\n".encode())
    if page is not None:
        from trellis.study.puzzle_page import puzzle_page

        write_atomically(page, puzzle_page(found).encode())
    grades = [puzzle.grade for puzzle in found]
    mix = ", ".join(f"{grades.count(grade)} {grade}" for grade in dict.fromkeys(grades))
    files = " and ".join(printable(file) for file in (out, page) if file not in ("-", None) and file)
    click.echo(f"{counted(len(found), 'puzzle')} ({mix})" + f"; wrote {files}" * bool(files), err=True)
