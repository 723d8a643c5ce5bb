"""The work whose instructions are counted. Each piece is seeded and uses one thread, and its set-up is not counted."""

from functools import partial
from pathlib import Path

import trellis
from tests.exact.small_games import small_cups
from trellis.exact.solver import Solver
from trellis.learn.model import Model
from trellis.learn.selfplay import DEFAULT_DEPTH, Task, play_games
from trellis.net import weights_file
from trellis.rules import registry
from trellis.rules.position import unwrap
from trellis.search import speed

EXAMPLES = Path(__file__).parents[1] / "examples"
DEPTHS = {"centerpede": 8, "creepers": 5, "cups": 10, "connect4": 15, "breakthrough": 10}
KIT_GAMES = ("othello", "amazons", "yavalath")  # Sets of one word and of two; rays, lines and movements
SELFPLAY_GAMES = {"centerpede": 1, "connect4": 100}


def workloads():
    """Each piece of work by its name, ready to run."""
    found = {}
    for game in registry.BUILT_IN:
        start = trellis.load({"game": game})
        found |= {f"{game}/{name}": run for name, run in speed.workloads(start, scale=0.1).items()}
    for game, depth in DEPTHS.items():
        # The example of Breakthrough is a proven win, which no depth makes dearer.
        position = trellis.load({"game": game}) if game == "breakthrough" else example(game)
        found[f"{game}/alphabeta to depth {depth}"] = search(position, "alphabeta:memory=16", depth=depth)
    for game in KIT_GAMES:
        work = speed.workloads(trellis.load({"game": game}), scale=0.05)
        found |= {f"{game}/{name}": work[name] for name in ("perft", "playouts", "uct")}
    found["cups/mcts in full memory"] = search(example("cups"), "mcts:proof=0,memory=1", nodes=20_000)
    found["connect4/proof"] = proof(trellis.load({"game": "connect4", "moves": "4444433352"}))
    found["centerpede/proof"] = proof(example("centerpede-win"))
    found["cups/exact table"] = exact_table()
    for game, count in SELFPLAY_GAMES.items():
        found[f"{game}/selfplay"], found[f"{game}/fitting"] = training(game, count)
    return found


def example(name):
    return trellis.load(EXAMPLES / f"{name}.json")


def search(position, spec, **limit):
    engine = trellis.Engine(spec)
    engine.analyze(position, nodes=10, top=1)
    engine.reset()
    return partial(engine.analyze, position, top=1, **limit)


def proof(position):
    engine = trellis.Engine()
    engine.solve(position, time=1e-6)
    engine.reset()

    def prove():
        assert engine.solve(position).engine == "proof"

    return prove


def exact_table():
    """All the work of solving a grid that is smaller than the options allow."""
    rules, _ = small_cups(rows=2, columns=3, planting="ahead")
    index = rules.index()
    index.prepare()
    return lambda: list(Solver(index, memory=256).work())


def training(game, count):
    """Playing the games of one round, and learning from them."""
    start = trellis.load({"game": game})
    rules, _ = unwrap(start)
    model = Model(rules, width=64, seed=0)
    task = Task(start, model.weights(weights_file.new_header(rules, "")), DEFAULT_DEPTH, [*range(count)], 1e9)
    samples = b"".join(play_games(task))
    model.learn(samples, progress=0, seed=0)
    return partial(play_games, task), partial(model.learn, samples, progress=0, seed=1)
