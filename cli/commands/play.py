"""`trellis play`: a game in the terminal."""

import shlex
from contextlib import closing

import click

from trellis.base.errors import PositionError, printable
from trellis.cli import options
from trellis.cli.streams import echo, require_input
from trellis.rules import registry


@click.command("play")
@click.argument("game")
@click.option("--side", metavar="PLAYER", help="Whom you play: players, a team, or 'all'.  [default: the mover]")
@click.option("--opponent", metavar="SPEC", help="An agent, such as greedy or mcts:nodes=200.  [default: auto]")
@click.option("--dice", metavar="roll|enter", help="Have dice and draws rolled, or enter them.  [default: roll]")
@click.option("--seed", metavar="N", help="Seed for the dice and the opponent.  [default: a new one]")
@click.option("--out", type=options.Destination(), metavar="FILE",
              help="The record; a saved game there is resumed.  [default: GAME-1.json]")  # fmt: skip
@options.choice
def command(game: str, choice: options.Choice, out: str | None, **flags: str | None) -> None:
    """Play in the terminal.

    GAME is a game's name, a position file to start from, or a saved game to resume. The record is saved after every
    step.
    """
    from trellis.agents import Forfeit
    from trellis.cli.prompt import Prompt
    from trellis.study.playing import Match

    if game == "-":
        raise PositionError("GAME cannot be standard input, which is where the moves come from")
    require_input()
    start = game if choice == options.Choice() else choice.position(game)  # Only a file as it stands is resumed.
    with closing(Match(start, out, flags)) as match:
        side, opponent, *_ = match.seating
        everyone = {1: "alone", 2: "both sides"}.get(len(match.position.players), "all sides")
        others = len(match.position.players) - len(match.people)
        company = " against {}" if others == 1 and not match.position.teams else "; {} plays the others"
        seats = side.replace(",", " and ") + company.format(printable(opponent)) if others else everyone
        file = printable(shlex.quote(str(match.path)))
        echo(f"You play {seats}. {'Resuming' if match.resumed else 'Saving to'} {file}. Type help for help.")
        try:
            Prompt(match).run()
        except Forfeit as fault:
            raise click.ClickException(f"the opponent {printable(str(fault))}") from None
        finally:
            rules = f" --game {printable(shlex.quote(game))}" if game.lower().endswith(registry.FILE_SUFFIXES) else ""
            sequel = "Review it with: trellis review" if match.position.result else "Resume with: trellis play"
            echo(f"The game is saved. {sequel} {file}{rules}")
