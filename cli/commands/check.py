"""`trellis check`: the conformance kit."""

import json

import click

from trellis import plugins
from trellis.base.errors import counted, printable
from trellis.cli import options
from trellis.cli.output import print_json, table
from trellis.cli.progress import progress_bar
from trellis.cli.streams import echo

_LONGEST_SHOWN = 400  # Steps


@click.command("check")
@click.argument("game")
@click.option("--games", type=options.Whole(1, 10**9), default=100, show_default=True, metavar="N",
              help="Random games to play.")  # fmt: skip
@options.seed
@options.choice
@options.as_json
def command(game: str, choice: options.Choice, games: int, seed: int, as_json: bool) -> None:
    """Test a game's rules on random games.

    GAME is a name, a .py file, or a position file with the options and the start to test. A fault is shown with the
    shortest record found that leads to it, and the status is then 1.
    """
    with progress_bar("checking") as advance:
        report = plugins.check(choice.position(game), games=games, seed=seed, progress=advance)
    if as_json:
        print_json(report.to_dict())
    elif failure := report.failure:
        steps = len(failure.record["moves"])
        echo(click.style(f"{report.game} fails the check '{failure.check}':", fg="red", bold=True))
        echo("\n".join(map(printable, failure.message.split("\n"))))
        if steps > _LONGEST_SHOWN:
            echo(f"\nThe record has {counted(steps, 'step')}; --json prints it.")
        else:
            echo(f"\nThe shortest record {'that shows it' if failure.shortest else 'found'}:")
            echo(json.dumps(failure.record))
    else:
        rows = [[name, f"{count:,}" if count else "nothing to check"] for name, count in report.checks.items()]
        echo(table([["check", "positions"], *rows], "<>"))
        echo(click.style(f"\n{report.game} passes, on {counted(report.games, 'random game')}", fg="green", bold=True))
    click.get_current_context().exit(1 if report.failure else 0)
