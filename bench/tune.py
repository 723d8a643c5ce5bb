"""Tunes the settings of a search for a game by SPSA, then tests the result against the start with the SPRT.

python -m bench.tune centerpede alphabeta --time 0.002 --pairs 2000
"""

import math
import random
import tempfile
from typing import NamedTuple

import click

import trellis
from bench.boards import BOARDS
from trellis.base.fields import Field
from trellis.learn.trials import play_trial
from trellis.rules.position import unwrap
from trellis.search.settings import TUNABLES, for_game, read_spec
from trellis.workers.opening import open_executor

# Each is moved by a factor, so none may start at 0. Try the others by hand, with `trellis tournament --sprt`.
TUNED = {
    "mcts": ("exploration", "widening", "temperature", "minimax"),
    "alphabeta": ("reduction", "prior_reduction", "futility", "width", "history"),
}
NUDGE = 0.6  # The two sides of a trial lie this far to either side, in natural logarithms.
REACH = 20.0  # Over a run, the logarithm of a setting whose higher side scores 51% moves by 2% of this.
PAIRS_A_TRIAL = 2


class Trial(NamedTuple):
    game: str
    specs: tuple[str, str]
    signs: dict[str, int]  # Where the first spec is the higher
    seed: int


def play_pairs(trial):
    """The trial's signs, and the first spec's points less the second's, for each game."""
    start = trellis.load(BOARDS[trial.game])
    engines = [trellis.Engine(spec, memory=32) for spec in trial.specs]
    seeds = range(trial.seed, trial.seed + PAIRS_A_TRIAL)
    lead = sum(play_trial(start, engines, seed).score - play_trial(start, engines[::-1], seed).score for seed in seeds)
    return trial.signs, lead / PAIRS_A_TRIAL


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("game", type=click.Choice(list(BOARDS)))
@click.argument("engine")
@click.option("--time", default=0.002, help="Seconds for each move.")
@click.option("--pairs", default=2000, help="Of games, for SPSA.")
@click.option("--games", default=1000, help="At most, for the SPRT.")
@click.option("--workers", type=int, help="Games played at once.  [default: one for each core]")
def main(game, engine, time, pairs, games, workers):
    start, rng = trellis.load(BOARDS[game]), random.Random(0)
    given = read_spec(Field(engine))
    kind, settings = for_game(given, unwrap(start)[0].tuning, evaluates=True)
    logs = {name: math.log(settings[name]) for name in TUNED[kind]}
    rounds = pairs // PAIRS_A_TRIAL

    def spec(shifts):
        values = {name: min(math.exp(logs[name] + shifts.get(name, 0)), TUNABLES[kind][name].high) for name in logs}
        named = given.settings | {name: f"{value:.2g}" for name, value in values.items()} | {"time": time}
        return f"{kind}:" + ",".join(f"{name}={value}" for name, value in named.items())

    def trials():
        for _ in range(rounds):
            signs = {name: rng.choice((-1, 1)) for name in logs}
            sides = [spec({name: side * NUDGE * sign for name, sign in signs.items()}) for side in (1, -1)]
            yield Trial(game, tuple(sides), signs, rng.getrandbits(60))

    before = spec({})
    with open_executor(workers) as executor:
        for done, (signs, lead) in enumerate(executor.map(play_pairs, trials()), start=1):
            for name, sign in signs.items():
                logs[name] += REACH / rounds * sign * lead
            if done % max(rounds // 5, 1) == 0:
                click.echo(spec({}))
    if games:
        with tempfile.TemporaryDirectory() as out:
            table = trellis.tournament(start, [spec({}), before], games=games, sprt=(0, 30), out=out, workers=workers)
        row = table.pairings[0]
        click.echo(f"{row.elo:+.0f} Elo ({row.elo_low:+.0f} to {row.elo_high:+.0f}), SPRT: {table.sprt.verdict}")


if __name__ == "__main__":
    from bench import tune  # Workers find `play_trial` by the name of its module.

    tune.main()
