"""Plays each net that ships for the library beside the untrained engine, at equal processor time.

\b
A duel is against the untrained `auto`. With more players one seat meets plain UCT in all others.
python -m bench.nets othello yavalath-3 --time 0.005 --games 60
"""

import random
import re
import statistics

import click

import trellis
from trellis.arena.openings import draw_outcome
from trellis.arena.ratings import Results, difference
from trellis.learn import trials
from trellis.learn.cutoff import NEVER
from trellis.learn.tuning import Tuner
from trellis.net import weights_file
from trellis.net.weights import shipped_path
from trellis.rules.contract import CHANCE, NOBODY
from trellis.rules.position import unwrap
from trellis.rules.registry import LIBRARY
from trellis.workers.executor import InlineExecutor

BOARDS = {name: {"game": name} for name in LIBRARY} | {
    f"{name}-{players}": {"game": name, "options": {"players": players}}
    for name, players in (("yavalath", 3), ("pig", 3), ("quoridor", 4))
}


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("names", nargs=-1, type=click.Choice(list(BOARDS)))
@click.option("--time", default=0.005, help="The processor's seconds for a move, which are turned into nodes.")
@click.option("--games", default=60)
def main(names, time, games):
    for name in names or BOARDS:
        start = trellis.load(BOARDS[name])
        rules, _ = unwrap(start)
        weights = weights_file.read(shipped_path(rules), rules)
        trained, untrained = (_timed(start, "auto", each, time) for each in (weights, None))
        if len(rules.players) == 2:
            outcomes = trials.play(InlineExecutor(), start, [trained, untrained], [*range(games // 2)], bool)
            results = Results(trials.pentanomial(outcomes))
            low, high = (1 / (1 + 10 ** (-elo / 400)) for elo in difference(results)[1:])
            cells = [f"{results.points / results.games:.0%} ({low:.0%} to {high:.0%})"]
        elif len(rules.players) == 1:
            cells = [_tiles(start, player, games) for player in (trained, untrained)]
        else:
            plain = _timed(start, "mcts:plain=1", None, time)
            cells = [_share(start, player, plain, games) for player in (trained, untrained)]
        click.echo(f"| {name} | {' | '.join(cells)} |")


def _timed(start, engine, weights, seconds):
    return Tuner(InlineExecutor(), start, weights, 0, NEVER).at_time(engine, seconds)


def _share(start, player, others, games):
    """Of the wins, taking the seats in turn."""
    rules, seats, shares = unwrap(start)[0], len(start.players), []
    engines = [others.engine_for(rules) for _ in range(seats - 1)]
    for seed in range(games):
        seating = [*engines[: seed % seats], player.engine_for(rules), *engines[seed % seats :]]
        shares.append(trials.play_trial(start, seating, seed, watched=seed % seats).score)
    return f"{statistics.mean(shares):.0%} ± {196 * statistics.stdev(shares) / games**0.5:.0f}"


def _tiles(start, player, games):
    """The mean points of 2048, and the games that reach that tile."""
    rules, points, reached = unwrap(start)[0], [], 0
    engine = player.engine_for(rules)
    for seed in range(games):
        state, rng = rules.start(), random.Random(seed)
        engine.reset(seed)
        while (turn := rules.core.turn_of(state)) != NOBODY:
            move = (
                draw_outcome(rules.core, state, rng)
                if turn == CHANCE
                else engine.search(rules, state).lines[0].moves[0]
            )
            state = rules.core.after(state, move)
        points += rules.core.returns_of(state)
        reached += any(int(tile) >= 2048 for tile in re.findall(r"\d+", rules.diagram(state)))
    return f"{reached} of {games}, {statistics.mean(points):,.0f} points"


if __name__ == "__main__":
    main()
