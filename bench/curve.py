"""Plots strength against minutes of training, from copies of a run's weights.npz that were taken as it went on.

\b
Each copy plays the one that is named first, at equal nodes, and without the tuning in its file.
python -m bench.curve othello 60=run/weights.npz 5=early.npz 15=middle.npz
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click
from matplotlib.figure import Figure

import trellis
from bench.matches import SEED, result_cells, write_book
from trellis.net import weights_file
from trellis.rules.position import unwrap
from trellis.rules.sources import open_game


def _copies(context, parameter, texts):
    parts = (text.partition("=") for text in texts)
    file = click.Path(exists=True, dir_okay=False, path_type=Path)
    return [(click.FLOAT(minutes, parameter, context), file(path, parameter, context)) for minutes, _, path in parts]


def _untuned(start, source, target):
    rules = unwrap(start)[0]
    target.write_bytes(weights_file.encode(weights_file.read(str(source), rules).untuned(), rules))
    return target


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("game")
@click.argument("copies", metavar="MINUTES=FILE...", nargs=-1, required=True, callback=_copies)
@click.option("--engine", default="alphabeta", type=click.Choice(["alphabeta", "mcts"]))
@click.option("--nodes", default=1000)
@click.option("--games", default=200, help="For each copy.")
@click.option("--plot", type=Path, default="curve.png")
@click.option("--workers", type=int, help="Games played at once.  [default: one for each core]")
def main(game, copies, engine, nodes, games, plot, workers):
    (began, first), *later = copies
    start, points = open_game(game), [(began, 0, 0, 0)]
    with TemporaryDirectory() as scratch:
        book = write_book(start, Path(scratch, "book.jsonl"), (games + 1) // 2)
        base = _untuned(start, first, Path(scratch, "base.npz"))
        for number, (minutes, file) in enumerate(later):
            copy = _untuned(start, file, Path(scratch, f"{number}.npz"))
            agents = [f"{engine}:weights={each},memory=8" for each in (copy, base)]
            table = trellis.tournament(start, agents, games=games, nodes=nodes, book=book, seed=SEED, workers=workers)
            row = table.pairings[0]
            click.echo(f"| {minutes:g} | {result_cells(row)} |")
            points.append((minutes, row.elo, row.elo - row.elo_low, row.elo_high - row.elo))
    figure = Figure(figsize=(5.5, 3.2), layout="constrained")
    axes = figure.subplots()
    minutes, elos, *margins = zip(*sorted(points), strict=True)
    axes.errorbar(minutes, elos, margins, marker="o", capsize=3)
    axes.set(title=game, xlabel="minutes of training", ylabel=f"Elo at {nodes:,} nodes a move")
    axes.grid(alpha=0.3)
    figure.savefig(plot, dpi=100)


if __name__ == "__main__":
    main()
