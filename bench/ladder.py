"""Plays Trellis against engines that were written for a game, from their weakest level up. Run it on an idle machine.

\b
python -m bench.ladder othello go --games 20
python -m bench.ladder othello --rung "depth 8" --games 200 --out build/ladder
"""

import shlex
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

import trellis
from bench.compare import build
from bench.matches import SEED, result_cells, score_of, write_book
from bench.programs import find
from trellis.rules.sources import open_game

ROOT = Path(__file__).parent.parent
RELEASE = "29cb29f"
FILES = {"kit-breakthrough": ROOT / "examples/kit/breakthrough.py"}
TIMEOUT = 300  # Seconds. An opponent at a fixed level takes the time that it needs.
UNTIMED = "option.time_settings=0 1 0"  # Or else GNU Go would lower its level to keep to our time.
GNU_GO = "--mode gtp --chinese-rules --capture-all-dead --never-resign --positional-superko"


class Ladder(NamedTuple):
    opponent: str
    program: str  # Its name, or a commit of ours
    seconds: float  # Ours, for an action
    rungs: dict[str, str]  # The opponent's spec at each level, the weakest first. `{}` stands for the program.
    has_openings: bool = True


def _fairy_stockfish():
    rungs = {f"{nodes} nodes": f"uci:{{}},nodes={nodes}" for nodes in (100, 1000, 10_000)}
    return Ladder("Fairy-Stockfish", "fairy-stockfish", 0.1, rungs | {"0.1 s": "uci:{},time=0.1"})


def _release(game):
    return Ladder("Trellis", RELEASE, 0.03, {RELEASE: f"ugi:{{}} ugi {game},time=0.03"})


_GRHINO = {f"depth {n}": f"gtp:{{}} -b 0 -m {n} -e {n + 6} -w {n + 8},{UNTIMED}" for n in (1, 2, 4, 6, 8)}
_GNU_GO = {f"level {n}": f"gtp:{{}} {GNU_GO} --level {n},{UNTIMED}" for n in (1, 5, 10)}
_DRIVER = shlex.join(["env", f"PYTHONPATH={ROOT}", sys.executable, "-m", "bench.gnubg"])
_GNU_BACKGAMMON = {f"{n}-ply": f"ugi:{_DRIVER} {n}" for n in (0, 1, 2)}
LADDERS = {
    "othello": Ladder("GRhino", "gtp-rhino", 0.2, _GRHINO),
    "go": Ladder("GNU Go", "gnugo", 0.2, _GNU_GO),
    "losalamos": _fairy_stockfish(),
    "breakthrough": _fairy_stockfish(),
    # An opening could end in the middle of a turn, which GNU Backgammon plays whole. The dice vary its games.
    "backgammon": Ladder("GNU Backgammon", "gnubg", 0.1, _GNU_BACKGAMMON, has_openings=False),
    "centerpede": _release("centerpede"),
    "creepers": _release("creepers"),
    "kit-breakthrough": _release("breakthrough"),
}


def opponent(game, rung):
    """The spec of a rung's agent."""
    ladder = LADDERS[game]
    if ladder.program == RELEASE:
        # Without -P, a package `trellis` in the current folder would play in the release's place.
        command = ["env", f"PYTHONPATH={build(RELEASE)}", sys.executable, "-P", "-m", "trellis.cli"]
    else:
        command = [find(ladder.program)]
    return ladder.rungs[rung].replace("{}", shlex.join(command)) + f",name={ladder.opponent} {rung}"


def seconds_per_action(records):
    """Of the first agent and of the second, as the referee measured them."""
    seconds, actions = Counter(), Counter()
    for info in (record["info"] for record in records):
        for player, agent in zip(info["players"], info["agents"], strict=True):
            seconds[agent] += info["seconds"][player]
            actions[agent] += info["actions"][player]
    return [seconds[agent] / max(actions[agent], 1) for agent in (0, 1)]


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("names", nargs=-1, type=click.Choice(list(LADDERS)))
@click.option("--agent", default="auto", help="Our side's spec.")
@click.option("--time", type=float, help="Seconds for each of our actions.  [default: the ladder's own]")
@click.option("--nodes", type=int, help="Nodes for each of our actions, instead of a time.")
@click.option("--rung", "rungs", multiple=True, help="Just this level; may be repeated.  [default: up to a lost match]")
@click.option("--games", default=20, help="On each rung.")
@click.option("--out", type=Path, help="Keep the games here, and resume from there.")
@click.option("--workers", default=1, help="Games played at once.")
def main(names, agent, time, nodes, rungs, games, out, workers):
    chosen = {name: [rung for rung in LADDERS[name].rungs if not rungs or rung in rungs] for name in names or LADDERS}
    for rung in set(rungs).difference(*chosen.values()):
        known = dict.fromkeys(rung for name in chosen for rung in LADDERS[name].rungs)
        raise click.BadParameter(f"no rung is called {rung!r}; there are {', '.join(known)}")
    click.echo("| game | opponent | games | score | Elo | our s an action | its s an action |\n" + "|---" * 7 + "|")
    try:
        for name, levels in chosen.items():
            limit = f"nodes={nodes}" if nodes else f"time={time or LADDERS[name].seconds}"
            ours = f"{agent}{',' if ':' in agent else ':'}{limit}"
            for rung in levels:
                folder = out and out / f"{name}-{rung.replace(' ', '')}"
                if _play(name, ours, rung, games=games, out=folder, workers=workers) < 0.5 and not rungs:
                    break
    except (trellis.PositionError, FileNotFoundError) as error:
        raise click.ClickException(str(error)) from None


def _play(name, ours, rung, **settings):
    """Print a match's row, and return our score."""
    start, records = open_game(FILES.get(name, name)), []
    with TemporaryDirectory() as scratch:
        pairs = (settings["games"] + 1) // 2
        book = write_book(start, Path(scratch, "book.jsonl"), pairs) if LADDERS[name].has_openings else None
        table = trellis.tournament(
            start, [ours, opponent(name, rung)], book=book, opening_steps=0, seed=SEED, timeout=TIMEOUT,
            on_game=records.append, **settings,
        )  # fmt: skip
    if faults := [record["info"] for record in records if record["info"]["end"] == "forfeit"]:
        raise click.ClickException(f"{len(faults)} forfeits make this match void; the first: {faults[0]['reason']}")
    (pairing,) = table.pairings
    times = " | ".join(f"{seconds:.3f}" for seconds in seconds_per_action(records))
    click.echo(f"| {name} | {pairing.opponent} | {result_cells(pairing)} | {times} |")
    if table.adjudicated:
        click.echo(f"  {table.adjudicated} adjudicated")
    return score_of(pairing)


if __name__ == "__main__":
    main()
