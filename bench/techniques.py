"""Tests several settings of a search in one match, each by an SPRT of its own.

python -m bench.techniques connect4 alphabeta aspiration=0/0.25 continuation=0/1 --out runs/connect4.jsonl

A setting is NAME=OLD/NEW. In each pair of games, a coin decides for each setting which side gets its new value. So all
games count for every setting, and the others only add a little noise. Openings are level. The same command resumes.
"""

import json
import random
import time
from pathlib import Path

import click

import trellis
from bench.boards import board_of
from trellis.arena.ratings import Results, difference
from trellis.arena.sprt import Sprt
from trellis.learn import trials
from trellis.learn.cutoff import NEVER

JUDGE_NODES = 2000


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("game")
@click.argument("engine")
@click.argument("settings", nargs=-1, required=True)
@click.option("--time", "seconds", default=0.02, help="Seconds for each move.")
@click.option("--elo", default=15.0, help="The upper bound of each SPRT. The lower one is 0.")
@click.option("--minutes", default=30.0, help="At most, for this start.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="A line for each pair.")
def main(game, engine, settings, seconds, elo, minutes, out):
    start, sprt, deadline = trellis.load(board_of(game)), Sprt(0, elo), time.monotonic() + 60 * minutes
    counts = {setting: [0] * 5 for setting in settings}
    undecided = set(settings)

    def count(coins, half_points):
        for setting in list(undecided):
            counts[setting][half_points if coins[setting] else 4 - half_points] += 1
            if sprt.verdict(sprt.llr(counts[setting])) != "undecided":
                undecided.remove(setting)

    out.parent.mkdir(parents=True, exist_ok=True)
    with out.open("a+", buffering=1) as record:
        record.seek(0)
        match = json.dumps([game, engine, settings, seconds]) + "\n"
        if not (first := record.readline()):
            record.write(match)
        elif first != match:
            raise click.ClickException(f"{out}: holds another match, {first.strip()}")
        pairs = [json.loads(line) for line in record]
        for pair in pairs:
            count(*pair)
        while undecided and time.monotonic() < deadline:
            pairs.append(_play_pair(start, engine, settings, seconds, seed=len(pairs)))
            record.write(json.dumps(pairs[-1]) + "\n")
            count(*pairs[-1])
    for setting, pentanomial in counts.items():
        lead, llr = difference(Results(pentanomial)), sprt.llr(pentanomial)
        figures = f"{2 * sum(pentanomial)} games | {lead.elo:+.0f} ({lead.low:+.0f} to {lead.high:+.0f})"
        click.echo(f"| {game} | {setting} | {figures} | {sprt.verdict(llr)}, LLR {llr:.2f} |")


def _play_pair(start, engine, settings, seconds, seed):
    """Which new values the first side got, and its half points."""
    rng = random.Random(seed)
    coins = {setting: rng.getrandbits(1) for setting in settings}

    def engine_with(*more):
        return trellis.Engine(f"{engine}{',' if ':' in engine else ':'}{','.join(more)},table=0", memory=16)

    def side(flip):
        return engine_with(f"time={seconds}", *(_chosen(setting, coin ^ flip) for setting, coin in coins.items()))

    opening = trials.level_seed(start, engine_with(f"nodes={JUDGE_NODES}"), rng.getrandbits(63), NEVER)
    sides = [side(0), side(1)]
    first, second = (trials.play_trial(start, seating, opening).score for seating in (sides, sides[::-1]))
    return coins, round(2 * (first + 1 - second))


def _chosen(setting, is_new):
    name, values = setting.split("=")
    return f"{name}={values.split('/')[is_new]}"


if __name__ == "__main__":
    main()
