"""Checks the win chances of a full analysis: each position of a sample is analysed, and then played out several times.

The positions go into five bins of one size, by their values. A cell gives a bin's mean value and the mean score that
followed. The gap is the mean distance between the two, and the noise is the gap that true values would show by chance.

\b
python -m bench.win_chances centerpede creepers --positions 200
"""

import math
import random
from statistics import mean, stdev

import click

import trellis
from bench.boards import board_of
from bench.matches import SEED, random_opening
from trellis.learn.trainer import CALIBRATION_NODES
from trellis.rules import registry
from trellis.rules.position import play_chance

BINS = 5


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument(
    "games", nargs=-1, required=True, type=click.Choice([*registry.BUILT_IN, *registry.LIBRARY]), metavar="GAME..."
)
@click.option("--time", default=1.0, help="Seconds of analysis, on one thread.")
@click.option(
    "--positions", default=200, type=click.IntRange(2 * BINS), help="Each is from a game of its own, and is not proven."
)
@click.option("--endings", default=4, type=click.IntRange(1), help="Games that are played out from each.")
@click.option("--seed", default=SEED)
def main(games, time, positions, endings, seed):
    click.echo("| game " + "| value, score " * BINS + "| gap | noise |\n" + "|---" * (BINS + 3) + "|")
    for game in games:
        start, rng = trellis.load(board_of(game)), random.Random(seed)
        engine, calls = trellis.Engine(memory=8), []
        nodes = CALIBRATION_NODES[engine.analyze(random_opening(start, rng), nodes=1).engine]
        while len(calls) < positions:
            position = rng.choice(
                [each for each in _play_out(random_opening(start, rng), engine, nodes, rng) if each.moves()]
            )
            analysis = trellis.analyze(position, time=time, threads=1)
            if not analysis.exact:
                ends = (_play_out(position, engine, nodes, rng)[-1] for _ in range(endings))
                calls.append((analysis.value, mean(end.returns[analysis.player] for end in ends)))
        calls.sort()
        bins = [calls[index * positions // BINS : (index + 1) * positions // BINS] for index in range(BINS)]
        means = [[mean(column) for column in zip(*members, strict=True)] for members in bins]
        cells = " | ".join(f"{called:.2f}, {scored:.2f}" for called, scored in means)
        gap = mean(abs(called - scored) for called, scored in means)
        errors = [stdev(called - scored for called, scored in members) / math.sqrt(len(members)) for members in bins]
        click.echo(f"| {game} | {cells} | {gap:.3f} | {math.sqrt(2 / math.pi) * mean(errors):.3f} |")


def _play_out(position, engine, nodes, rng):
    """The positions from this one to the end. The limit varies, so that games differ even without chance."""
    line = [position]
    while position.result is None:
        if position.chances():
            position = play_chance(position, rng)
        else:
            position = position.play(engine.analyze(position, nodes=rng.randint(nodes, 2 * nodes), top=1).best)
        line.append(position)
    return line


if __name__ == "__main__":
    main()
