"""VectorEnv beside Pgx and OpenSpiel, its gain from a second thread, and its memory.

Each program replays uniformly random actions that were chosen beforehand, so that choosing them costs nobody anything.
Every step gives an observation and a mask, and a finished game starts again.
"""

import random
import subprocess
import sys
import time

import pytest

import trellis
from bench.timing import race, speedup, two_cores
from bench.uct import tuned_only
from tests.support import ROOT
from trellis.rules.position import unwrap

THEIR_NAMES = {"connect4": "connect_four", "othello": "othello"}
STEPS = 128
PGX = ROOT / "build/pgx"  # A folder of its own, since it installs a package `tests` that would hide ours


def trellis_steps(game, count, threads, clock=time.process_time):
    """A function that makes STEPS steps in each game, and gives its seconds."""
    env = trellis.VectorEnv(game, count, threads=threads)
    env.reset(seed=0)
    script = []
    for _ in range(STEPS):
        script.append(env.random_actions())
        env.step(script[-1])

    def run():
        env.reset(seed=0)
        began = clock()
        for actions in script:
            env.step(actions)
        return clock() - began

    return run


def pgx_steps(game, count, clock):
    sys.path.append(str(PGX))
    jax, pgx = pytest.importorskip("jax"), pytest.importorskip("pgx")
    from pgx.experimental import act_randomly, auto_reset

    env, choose = pgx.make(THEIR_NAMES[game]), jax.jit(act_randomly)
    step = jax.jit(jax.vmap(auto_reset(env.step, env.init)))
    keys = jax.random.split(jax.random.PRNGKey(0), count)
    state = first = jax.jit(jax.vmap(env.init))(keys)
    script = []
    for number in range(STEPS):
        script.append(choose(jax.random.PRNGKey(number), state.legal_action_mask))
        state = step(state, script[-1], keys)
    jax.block_until_ready(state)

    def run():
        state, began = first, clock()
        for actions in script:
            state = step(state, actions, keys)
        jax.block_until_ready(state)
        return clock() - began

    return run


def openspiel_steps(game, steps):
    rules, rng, script = pytest.importorskip("pyspiel").load_game(THEIR_NAMES[game]), random.Random(0), []
    state = rules.new_initial_state()
    for _ in range(steps):
        script.append(rng.choice(state.legal_actions()))
        state.apply_action(script[-1])
        state = rules.new_initial_state() if state.is_terminal() else state

    def run():
        state = rules.new_initial_state()
        for action in script:
            state.apply_action(action)
            if state.is_terminal():
                state.returns()
                state = rules.new_initial_state()
            state.observation_tensor()
            state.legal_actions_mask()

    return run


@tuned_only
@pytest.mark.parametrize("count", [1024, 8192])
@pytest.mark.parametrize("game", THEIR_NAMES)
@pytest.mark.parametrize("clock", [time.perf_counter, time.process_time], ids=["wall", "processor"])
@pytest.mark.timing
def test_against_pgx(benchmark, report, game, count, clock):
    """Both may use all cores."""
    ours, peer = race(benchmark, 3, trellis_steps(game, count, None, clock), pgx_steps(game, count, clock))
    report("million steps a second", count * STEPS / ours / 1e6)
    report("times as fast", peer / ours)


@tuned_only
@pytest.mark.parametrize("game", THEIR_NAMES)
@pytest.mark.timing
def test_one_thread_against_openspiel(benchmark, report, game):
    ours, peer = race(benchmark, 5, trellis_steps(game, 1024, 1), openspiel_steps(game, 10_000))
    report("million steps a second", 1024 * STEPS / ours / 1e6)
    report("times as fast", (peer / 10_000) / (ours / (1024 * STEPS)))


@two_cores
@pytest.mark.parametrize("game", THEIR_NAMES)
@pytest.mark.timing
def test_steps_on_two_threads(benchmark, report, game):
    rivals = (trellis_steps(game, 16_384, threads, time.perf_counter) for threads in (1, 2))
    report("times the steps", speedup(benchmark, *rivals))


# Prints how far the peak lies above the memory of a process that has only warmed up, and the bytes of the arrays.
MEMORY = """
import sys, trellis
def status(name):
    return next(1024 * int(line.split()[1]) for line in open("/proc/self/status") if line.startswith(name))
def play(count):
    env = trellis.VectorEnv(sys.argv[1], count)
    batch = env.reset()
    for _ in range(64):
        env.step(env.random_actions())
    return sum(array.nbytes for array in batch)
play(1)
before = status("VmRSS")
arrays = play(65_536)
print(status("VmHWM") - before, arrays)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize("game", ["connect4", "othello", "cups"])
def test_memory_of_65536_games(benchmark, hold, game):
    used, arrays = map(int, benchmark.pedantic(subprocess.check_output, [[sys.executable, "-c", MEMORY, game]]).split())
    states = 65_536 * len(unwrap(trellis.load({"game": game}))[1])
    hold("times their arrays and states", used / (arrays + states), at_most=2)
