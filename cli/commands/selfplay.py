"""trellis selfplay"""

from typing import Any

import click

from trellis.cli import options
from trellis.cli.arena import play_and_report, run_flags


@click.command("selfplay")
@click.argument("game")
@click.option("--agent", metavar="SPEC", help="The player of all sides.  [default: mcts, at 800 nodes a move]")
@click.option("--games", metavar="N", help="How many games.  [default: 100]")
@click.option("--temperature", metavar="T", help="Draw moves by their visits to the power 1/T.  [default: 1]")
@click.option("--temperature-steps", metavar="N", help="Do so for the first N searched moves.  [default: 20]")
@click.option("--noise", metavar="P", help="The share of moves that are played at random.  [default: 0.02]")
@click.option("--batch", metavar="N", help="With an evaluator: the games that share each call of it.  [default: 256]")
@click.option("--gumbel", is_flag=True, default=None, help="With an evaluator: select by Gumbel, for few simulations.")
@options.changes
@run_flags
@options.as_json
def command(game: str, changes: dict[str, object] | None, as_json: bool, **settings: Any) -> None:
    """Let an agent play itself, and write training data.

    GAME is a game's name, a position file, or a .toml file that holds any of these settings. DIR gets the records in
    games.jsonl and NumPy arrays in shards/.
    """
    from trellis.arena.runs import selfplay

    play_and_report(selfplay, game, as_json, {"options": changes, **settings})
