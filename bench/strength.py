"""Plays the matches of docs/strength.md, and measures and plots calibration. Run it on an idle machine.

python -m bench.strength match learned --time 0.01 --games 200
python -m bench.strength calibration
"""

from pathlib import Path
from typing import NamedTuple

import click
from matplotlib.figure import Figure

import trellis
from bench.boards import BOARDS, board_of
from bench.matches import SEED, result_cells, write_book
from trellis.arena.runs import tournament
from trellis.base.storage import write_atomically
from trellis.learn import calibration, trials
from trellis.learn.cutoff import Cutoff
from trellis.learn.trainer import CALIBRATION_NODES
from trellis.learn.training import train
from trellis.learn.tuning import tune_for
from trellis.net import weights_file
from trellis.net.weights import shipped_path
from trellis.rules.position import unwrap
from trellis.workers.opening import open_executor

ROOT = Path(__file__).parent.parent
FITTING_SEEDS = 10**9  # Corrections are fitted on games from here on, and measured on those from 0.
# The positions of one game share its result, so short or lopsided games need more of them to show a gap of 0.03.
CALIBRATION_GAMES = {"centerpede": 1000, "creepers": 2500, "breakthrough": 3000, "connect4": 6000, "cups": 4000}


class Match(NamedTuple):
    games: tuple[str, ...]
    ours: str
    theirs: str
    our_odds: int = 1  # Times the time, or the nodes
    their_odds: int = 1


TRAINED = ("centerpede", "creepers", "breakthrough", "connect4")
LIBRARY = ("othello", "go", "hex", "yavalath", "amazons", "checkers", "oware", "losalamos", "backgammon")
MATCHES = {
    "hintless": Match(LIBRARY, "auto:weights=none,", "mcts:plain=1,", their_odds=10),
    "plain": Match(("centerpede", "creepers", "breakthrough"), "auto:", "mcts:plain=1,", their_odds=100),
    "openspiel": Match(("breakthrough", "connect4"), "auto:", "openspiel:mcts,"),
    "learned": Match(tuple(BOARDS), "auto:", "auto:weights=none,"),
    "scratch": Match(TRAINED, "auto:weights={trained},", "auto:weights=none,", their_odds=4),
    "untrained": Match(TRAINED, "auto:weights=none,", "auto:weights=none,", their_odds=4),  # The control of `scratch`
    "scaling": Match(("centerpede", "creepers", "breakthrough"), "auto:", "auto:", our_odds=4),
}

only = click.option(
    "--only", type=click.Choice([*BOARDS, *LIBRARY]), multiple=True, help="Just this game; may be repeated."
)
workers = click.option("--workers", type=int, help="Games played at once.  [default: one for each core]")


@click.group(help=__doc__, context_settings={"show_default": True})
def main():
    pass


@main.command()
@click.argument("names", nargs=-1, type=click.Choice(list(MATCHES)))
@click.option("--time", default=0.01, help="Seconds for each move of the side without odds.")
@click.option("--nodes", type=int, help="Nodes for each move, instead of a time.")
@click.option("--games", default=200)
@click.option("--training-games", default=15_000, help="Games of training, for the match `scratch`.")
@click.option("--out", type=Path, default=ROOT / "build/strength", help="Matches resume from here.")
@only
@workers
def match(names, time, nodes, games, training_games, out, only, workers):
    """Play the named matches, or all, and print a row of the table for each."""
    limit, amount, unit = ("nodes", nodes, "nodes") if nodes else ("time", time, "s")
    for name in names or MATCHES:
        plan = MATCHES[name]
        for game in only or plan.games:
            board = board_of(game)
            start, ours, folder = trellis.load(board), plan.ours, out / f"{name}-{game}-{amount:g}{unit}"
            if "{trained}" in ours:
                run = train(start, out=out / f"training-{game}-{training_games}", games=training_games, workers=workers)
                ours, folder = ours.format(trained=run.weights), folder.with_name(f"{folder.name}-{training_games}")
            agents = [f"{ours}{limit}={amount * plan.our_odds}", f"{plan.theirs}{limit}={amount * plan.their_odds}"]
            records = []
            book = write_book(start, out / f"openings-{game}-{games}.jsonl", (games + 1) // 2)
            table = tournament(
                start, agents, games=games, book=book, out=folder, seed=SEED, workers=workers, on_game=records.append
            )
            click.echo(f"| {name} | {game} | {amount:g} {unit} | {result_cells(table.pairings[0])} |")
            if table.forfeits or table.adjudicated:
                click.echo(f"  {table.forfeits} forfeited, {table.adjudicated} adjudicated")
            if (name, game) == ("openspiel", "connect4"):
                click.echo(f"  lost although the opening was not: {sum(map(_thrown_away, records))}")


def _thrown_away(record):
    """Whether the first agent lost a game whose opening it could have held."""
    info = record["info"]
    side = info["agents"].index(0)
    if info["score"] != side:
        return False
    opening = trellis.load({"game": record["game"], "moves": record["moves"][: info["opening_steps"]]})
    proof = trellis.solve(opening)
    return (proof.value if proof.player == opening.players[side] else 1 - proof.value) > 0


@main.command("calibration")
@click.option("--plot", type=Path, default=ROOT / "docs/calibration.png")
@click.option("--games", type=int, help="Of each engine.  [default: as many as the game needs]")
@only
@workers
def measure(plot, games, only, workers):
    """Compare the values that the engines report with the results of fresh self-play."""
    names = only or list(BOARDS)
    figure = Figure(figsize=(2.6 * len(names) + 0.6, 3.2), layout="constrained")
    panels = figure.subplots(1, len(names), sharey=True, squeeze=False)[0]
    for game, axes in zip(names, panels, strict=True):
        axes.plot([0, 1], [0, 1], color="lightgrey")
        for engine, outcomes, weights in _self_play(game, 0, workers, games):
            bins = calibration.reliability(outcomes, weights.header.corrections[engine])
            gap, positions = calibration.calibration_error(bins), sum(each.positions for each in bins)
            click.echo(f"| {game} | {engine} | {positions:,} | {gap:.3f} |")
            axes.plot([each.called for each in bins], [each.scored for each in bins], ".-", label=engine)
        axes.set(title=game, xlabel="value reported", aspect="equal")
    panels[0].set_ylabel("score that followed")
    panels[0].legend()
    figure.savefig(plot, dpi=100)


@main.command()
@only
@workers
def recalibrate(only, workers):
    """Fit the corrections of the shipped weights again, as is needed after a search has been tuned."""
    for game in only or BOARDS:
        played = _self_play(game, FITTING_SEEDS, workers)
        corrections = {engine: calibration.fit_correction(outcomes) for engine, outcomes, _ in played}
        _store(game, f"recalibrate --only {game}", corrections=corrections, calibration_nodes=CALIBRATION_NODES)


@main.command()
@click.option("--minutes", default=2.0, help="For each game.")
@only
@workers
def retune(minutes, only, workers):
    """Choose the search for the library's shipped weights again, as the end of training does."""
    for game in only or LIBRARY:
        start, weights = _shipped(game)
        with open_executor(workers) as executor:
            tuning = tune_for(weights, executor, start, SEED, Cutoff(60 * minutes))
        _store(game, f"retune --minutes {minutes:g} --only {game}", tuning=tuning)


def _shipped(game):
    start = trellis.load(board_of(game))
    rules, _ = unwrap(start)
    return start, weights_file.read(shipped_path(rules), rules)


def _store(game, arguments, **changes):
    """Change the header of the shipped weights, and note the command there."""
    start, weights = _shipped(game)
    rules, command = unwrap(start)[0], f"python -m bench.strength {arguments}"
    commands = [line for line in weights.header.command.splitlines() if line != command]
    header = weights.header._replace(command="\n".join([*commands, command]), **changes)
    write_atomically(shipped_path(rules), weights_file.encode(weights._replace(header=header), rules))
    click.echo(f"{game}: {changes}")


def _self_play(game, first_seed, workers, games=None):
    """Each engine, its games with the shipped weights, and those weights."""
    start, weights = _shipped(game)
    seeds = list(range(first_seed, first_seed + (games or CALIBRATION_GAMES.get(game, 400))))
    with open_executor(workers) as executor:
        for engine in weights_file.ENGINES:
            player = trials.Player(engine, CALIBRATION_NODES[engine], weights)
            yield engine, trials.play(executor, start, [player], seeds, give_up=lambda: False), weights


if __name__ == "__main__":
    main()
