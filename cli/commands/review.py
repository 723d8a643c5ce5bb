"""`trellis review`: the errors and the luck in a game's record."""

import textwrap
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import click

from trellis.base.document import display_name
from trellis.base.errors import PositionError, printable
from trellis.cli import interruption, options
from trellis.cli.output import print_json, table
from trellis.cli.progress import interruptible, progress_bar
from trellis.cli.streams import columns, echo
from trellis.rules.wording import status

if TYPE_CHECKING:
    from trellis.study.reviewing import Review

_COLORS = {"inaccuracy": "cyan", "mistake": "yellow", "blunder": "red"}
_OTHER_COLUMNS = 54  # The width that the two columns of steps must leave


@click.command("review")
@click.argument("record")
@options.engine
@click.option("--time", type=options.Seconds(), help="For each search; a turn takes a few.  [default: 0.25]")
@options.nodes
@options.depth
@click.option("--threads", type=options.Whole(1), metavar="N", help="Search threads.  [default: 1]")
@options.memory
@options.seed
@options.weights
@options.choice
@options.moves
@click.option(
    "--out", type=options.Destination(), metavar="FILE.html", help="Also write a page with a graph and diagrams."
)
@options.as_json
def command(
    record: str, choice: options.Choice, moves: str | None, out: str | None, as_json: bool, **settings: Any
) -> int:
    """Find the errors and the luck in a game.

    RECORD is a position file with moves, or a run's folder with --number. Ctrl-C prints the turns reviewed so far.
    """
    from trellis.study.reviewing import review

    position = choice.position(record, moves)
    if not position.history:
        raise PositionError(f"{printable(display_name(record))}: moves: there are none to review")
    if out is not None and not out.lower().endswith((".html", ".htm")):
        raise PositionError(f"{printable(out)}: the page's name must end in .html")
    with interruptible() as stop, progress_bar("reviewing") as advance:
        advance(0)
        found = review(position, stop=stop, progress=lambda so_far: advance(so_far.fraction), **settings)
    if as_json:
        print_json(found.to_dict())
    else:
        _print_review(found)
    if out is not None:
        from trellis.base.storage import write_atomically
        from trellis.study.review_page import review_page

        write_atomically(out, review_page(found).encode())
        click.echo(f"wrote {printable(out)}", err=True)
    return 0 if found.fraction == 1 else interruption.STATUS


def _print_review(review: "Review") -> None:
    from trellis.study.review_words import advice, explanation, figures, totals

    width = max((columns(120) - _OTHER_COLUMNS) // 2, 13)
    heading, *lines = figures(review)
    rows = [["turn", "player", "played", *heading, "mark", "better"]]
    for turn, cells in zip(review.turns, lines, strict=True):
        played, better = (
            textwrap.wrap(" ".join(steps), width, break_on_hyphens=False, break_long_words=False)
            for steps in (turn.steps, advice(turn))
        )
        mark = click.style(turn.mark, fg=_COLORS[turn.mark]) if turn.mark else ""
        parts = [[str(turn.number)], [turn.player], played, *([cell] for cell in cells), [mark], better]
        rows += map(list, zip_longest(*parts, fillvalue=""))
    echo(table(rows, f"><<{'>' * len(heading)}<<"))
    echo(f"\n{click.style(status(review.position), bold=True)}\n\n{table(totals(review), '<>>')}\n")
    echo(click.style(textwrap.fill(explanation(review), 80), dim=True))
