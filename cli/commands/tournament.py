"""trellis tournament"""

from typing import Any

import click

from trellis.cli import options
from trellis.cli.arena import play_and_report, run_flags


@click.command("tournament")
@click.argument("game")
@click.option("--agent", "agents", multiple=True, metavar="SPEC", help="A player, such as mcts:nodes=2000; repeat it.")
@click.option(
    "--games", metavar="N", help="Games of each pairing or table.  [default: 100; with --sprt at most 100000]"
)
@click.option("--gauntlet", is_flag=True, default=None, help="Only the first agent meets all the others.")
@click.option("--clock", metavar="SECONDS+INCREMENT", help="A clock for each player, instead of a limit per move.")
@click.option("--sprt", metavar="ELO0,ELO1", help="Stop once the first agent's lead is shown to be one or the other.")
@click.option("--sprt-alpha", metavar="P", help="The chance of wrongly accepting ELO1.  [default: 0.05]")
@click.option("--sprt-beta", metavar="P", help="The chance of wrongly accepting ELO0.  [default: 0.05]")
@click.option("--sprt-model", metavar="MODEL", help="logistic or normalized Elo.  [default: logistic]")
@options.changes
@run_flags
@options.as_json
def command(
    game: str, agents: tuple[str, ...], changes: dict[str, object] | None, as_json: bool, **settings: Any
) -> None:
    """Rate agents by playing them against each other.

    GAME is a game's name, a position file, or a .toml file that holds any of these settings. Each opening is played
    once for each side, with the seats rotated and the same dice. With no limit given, a move takes 0.1 seconds.

    \b
    SPEC is random, greedy, auto, mcts, alphabeta, python:FILE_OR_MODULE:NAME,
    ugi:COMMAND, uci:COMMAND, gtp:COMMAND or openspiel:mcts, with settings such as name=new,time=0.05.
    """
    from trellis.arena.runs import tournament

    play_and_report(tournament, game, as_json, {"agents": agents or None, "options": changes, **settings})
