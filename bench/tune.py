"""Tunes the settings of a search for a game by SPSA, then tests the result against the start with the SPRT.

python -m bench.tune centerpede alphabeta --time 0.002 --pairs 2000
"""

import tempfile

import click

import trellis
from bench.boards import BOARDS
from trellis.learn.cutoff import NEVER
from trellis.learn.tuning import Tuner
from trellis.net.weights import evaluator_for
from trellis.rules.position import unwrap
from trellis.workers.opening import open_executor


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("game", type=click.Choice(list(BOARDS)))
@click.argument("engine")
@click.option("--time", default=0.002, help="Seconds for each move.")
@click.option("--pairs", default=2000, help="Of games, for SPSA.")
@click.option("--games", default=1000, help="At most, for the SPRT.")
@click.option("--workers", type=int, help="Games played at once.  [default: one for each core]")
def main(game, engine, time, pairs, games, workers):
    start = trellis.load(BOARDS[game])
    weights = getattr(evaluator_for(unwrap(start)[0], None), "weights", None)
    with open_executor(workers) as executor:
        tuner = Tuner(executor, start, weights, 0, NEVER)
        for done, player in enumerate(tuner.spsa(tuner.at_time(engine, time), pairs)):
            if done % max(pairs // 10, 1) == 0:
                click.echo(player.engine)
    if games:
        with tempfile.TemporaryDirectory() as out:
            agents = [player.engine, engine]
            table = trellis.tournament(start, agents, games=games, time=time, sprt=(0, 30), out=out, workers=workers)
        row = table.pairings[0]
        click.echo(f"{row.elo:+.0f} Elo ({row.elo_low:+.0f} to {row.elo_high:+.0f}), SPRT: {table.sprt.verdict}")


if __name__ == "__main__":
    main()
