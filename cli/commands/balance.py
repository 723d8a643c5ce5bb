"""`trellis balance`: is this game fair?"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from trellis.base.errors import counted, printable
from trellis.cli import interruption, options
from trellis.cli.output import print_json, table
from trellis.cli.progress import progress_bar
from trellis.cli.streams import echo

if TYPE_CHECKING:
    from trellis.study.measures import Balance, Measures

_OPENINGS = 3  # Of the best, and of the worst


@click.command("balance")
@click.argument("game")
@click.option("--vary", metavar="OPTION=A,B,C", multiple=True, help="Compare these values; may be repeated.")
@click.option("--games", type=options.Whole(1), metavar="N", default=200, help="Games of each run.  [default: 200]")
@click.option("--out", metavar="DIR", required=True, help="The folder for the games and the report. It resumes.")
@click.option("--engine", metavar="SPEC", default="mcts", help="mcts or alphabeta, with settings.  [default: mcts]")
@click.option("--nodes", type=options.Whole(1), metavar="N", help="Nodes a move.  [default: 1000]")
@click.option("--time", type=options.Seconds(), help="Time a move, instead of nodes.")
@options.seed
@click.option("--opening-steps", type=options.Whole(0), metavar="N", default=0, help="Begin with N random actions.")
@click.option("--max-steps", type=options.Whole(1), metavar="N", help="Call a draw after N steps.  [default: 2000]")
@click.option("--workers", type=options.Whole(1), metavar="N", help="Games at once.  [default: one for each core]")
@click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
@options.choice
@options.as_json
def command(game: str, choice: options.Choice, vary: tuple[str, ...], out: str, as_json: bool, **settings: Any) -> int:
    """Measure whether a game is fair.

    The engine plays each variant of GAME three times N games: against itself, after each opening, and against weaker
    selves. DIR/report.html shows the findings with plots.
    """
    from trellis.study.balance_words import warnings
    from trellis.study.balancing import REPORT, balance
    from trellis.study.variants import read_vary

    try:
        with progress_bar("playing") as advance:
            advance(0)
            found = balance(choice.position(game), vary=read_vary(vary), out=out, progress=advance, **settings)
    except KeyboardInterrupt:
        click.echo("stopped; the finished games are kept, and the same command resumes the study", err=True)
        return interruption.STATUS
    if as_json:
        print_json(found.to_dict())
        for variant in found.variants:
            for warning in warnings(variant):
                click.echo(f"warning: {variant.variant}: {warning}", err=True)
    else:
        _print_balance(found)
    click.echo(f"wrote {printable(str(Path(out, REPORT)))}", err=True)
    return 0


def _print_balance(balance: "Balance") -> None:
    from trellis.study.balance_words import overview

    games = counted(balance.variants[0].games, "game")
    parts = [f"{games} of {printable(balance.engine)} against itself; 95% intervals in brackets"]
    for found in balance.variants:
        parts += _section(found)
    if len(balance.variants) > 1:
        rows = overview(balance.variants)
        parts += [click.style("all variants", bold=True), _table(rows, "<" * len(rows[0]))]
    echo("\n\n".join(parts))


def _section(found: "Measures") -> list[str]:
    from trellis.study import balance_words as words

    valued = [row for row in found.openings if row.games or row.exact is not None]
    openings = words.openings(valued, found.starter)
    if len(valued) > 2 * _OPENINGS + 1:
        openings[1 + _OPENINGS : -_OPENINGS] = [["...", *[""] * (len(openings[0]) - 1)]]
    return [
        click.style(f"{found.variant}: {words.verdict(found)}", bold=True),
        *(f"  warning: {warning}" for warning in words.warnings(found)),
        _table(words.summary(found), "<<"),
        _table(words.endings(found), "<<<"),
        _table(words.actions(found), "<<>"),
        _table(openings, "<><>>"[: len(openings[0])]),
    ]


def _table(rows: list[list[str]], alignments: str) -> str:
    return table([["", *map(printable, row)] for row in rows], f"<{alignments}")
