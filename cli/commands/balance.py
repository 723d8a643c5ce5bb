"""`trellis balance`: is this game fair?"""

import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from trellis.base.errors import counted, printable
from trellis.cli import interruption, options
from trellis.cli.output import print_json, table
from trellis.cli.progress import progress_bar
from trellis.cli.streams import echo

if TYPE_CHECKING:
    from trellis.rules.position import Position
    from trellis.study.balance_words import Table
    from trellis.study.measures import Balance, Measures

_OPENINGS = 8  # The most that the terminal lists
_WIDTH = 100


@click.command("balance")
@click.argument("game")
@click.option(
    "--vary", metavar="OPTION=A,B,C", multiple=True, help="Compare these values, or LOW..HIGH:STEP; may be repeated."
)
@click.option("--fairest", is_flag=True, help="Search the variants for the fairest, and report on that one.")
@click.option("--pie", is_flag=True, help="Also play under the pie rule.")
@click.option("--train", type=float, metavar="MINUTES", help="First train a net for each variant.")
@click.option("--skip", metavar="PART,PART", default="", help="Leave out any of openings, skill, bans and checks.")
@click.option("--minutes", type=float, metavar="M", help="Fit games and nodes to this for each variant.  [default: 2]")
@click.option("--games", type=options.Whole(1), metavar="N", help="Games of each run.")
@click.option(
    "--out", metavar="DIR", help="The folder for the games and the report. It resumes.  [default: balance-GAME]"
)
@click.option("--engine", metavar="SPEC", default="mcts", help="mcts or alphabeta, with settings.  [default: mcts]")
@click.option("--nodes", type=options.Whole(1), metavar="N", help="Nodes a move.")
@click.option("--time", type=options.Seconds(), help="Time a move, instead of nodes.")
@options.seed
@click.option("--opening-steps", type=options.Whole(0), metavar="N", default=0, help="Begin with N random actions.")
@click.option("--max-steps", type=options.Whole(1), metavar="N", help="Call a draw after N steps.  [default: 2000]")
@click.option("--workers", type=options.Whole(1), metavar="N", help="Games at once.  [default: one for each core]")
@click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
@options.choice
@options.as_json
def command(
    game: str, choice: options.Choice, vary: tuple[str, ...], skip: str, out: str | None, as_json: bool, **settings: Any
) -> int:
    """Measure whether a game is fair, and which of its rules matter.

    The engine plays each variant of GAME against itself, after each opening, with a kind of move forbidden, and with
    less and more thinking. DIR/report.html shows the findings with plots.
    """
    from trellis.study.balance_findings import warnings
    from trellis.study.balancing import REPORT, balance
    from trellis.study.variants import read_vary

    start, skipped = choice.position(game), skip.replace(",", " ").split()
    out = _default_folder(start) if out is None else out
    try:
        with progress_bar("playing") as advance:
            advance(0)
            found = balance(start, vary=read_vary(vary), skip=skipped, out=out, progress=advance, **settings)
    except KeyboardInterrupt:
        click.echo("stopped; the finished games are kept, and the same command resumes the study", err=True)
        return interruption.STATUS
    if as_json:
        print_json(found.to_dict())
        for variant in found.variants:
            for warning in warnings(variant):
                click.echo(printable(f"warning: {variant.variant}: {warning}"), err=True)
    else:
        _print_balance(found)
    click.echo(f"wrote {printable(str(Path(out, REPORT)))}", err=True)
    return 0


def _default_folder(start: "Position") -> str:
    """Rules that have been edited get a new one, since the old games say nothing of them."""
    from trellis.rules.position import unwrap

    name = re.sub(r"[^\w-]", "_", start.game)[:60]
    return f"balance-{name}-{unwrap(start)[0].revision[:8]}".rstrip("-")


def _print_balance(balance: "Balance") -> None:
    from trellis.study import balance_words as words

    several = len(balance.variants) > 1
    parts = [
        _sentences(balance.findings),
        f"The engine was {printable(balance.engine)}; 95% intervals are in brackets.",
    ]
    if balance.candidates:
        parts += [click.style("the search", bold=True), _table(words.candidates(balance.candidates))]
    for found in balance.variants:
        parts.append(click.style(printable(f"{found.variant}: {words.verdict(found)}"), bold=True))
        parts += [_sentences(found.findings) if several else "", *_tables(found)]
    if several:
        parts += [click.style("all variants", bold=True), _table(words.overview(balance.variants))]
        parts.append(_table(words.differences(balance)))
    echo("\n\n".join(filter(None, parts)))


def _sentences(sentences: Sequence[str]) -> str:
    lines = (textwrap.fill(printable(text), _WIDTH, initial_indent="- ", subsequent_indent="  ") for text in sentences)
    return "\n".join(lines)


def _tables(found: "Measures") -> list[str]:
    from trellis.study import balance_words as words

    valued = [row for row in found.openings if row.games or row.exact is not None]
    shown = valued if len(valued) <= _OPENINGS else [row for row in valued if row.standing]
    shown = shown if len(shown) <= _OPENINGS else shown[: _OPENINGS // 2] + shown[-_OPENINGS // 2 :]
    tables = words.seats(found), words.summary(found), words.endings(found), words.actions(found)
    heading = f"  {counted(found.games, 'game')} between equal engines, with {found.evaluation}"
    unranked = f"  none of {len(valued)} different openings stands out in this many games" if valued else ""
    return [heading, *map(_table, tables), _table(words.openings(shown, found)) or unranked]


def _table(figures: "Table") -> str:
    rows = [["", *map(printable, row)] for row in figures.rows]
    return table(rows, f"<{figures.alignments.replace('=', '<')}") if rows else ""
