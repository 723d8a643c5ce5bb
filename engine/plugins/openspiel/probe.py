"""Tries an OpenSpiel game in a process of its own, since most games trust their parameters and crash on bad ones.

As a program it reads the parameters as JSON, and prints OpenSpiel's complaint if there is one.
"""

import json
import random
import resource
import sys
import time
from contextlib import suppress
from typing import Any

_CPU_SECONDS = 4
_PLAY_SECONDS = 0.2
_MEMORY = 2 * 2**30
_GAMES = 20


def flaw_in(parameters: dict[str, Any]) -> str | None:
    """Why OpenSpiel cannot load this game and play it at random, if it cannot."""
    import signal
    import subprocess

    request = json.dumps([sys.path, parameters], default=str)
    done = subprocess.run([sys.executable, "-P", __file__], input=request, capture_output=True, text=True, check=False)
    if done.returncode == 0:
        return " ".join(done.stdout.rpartition("\0")[2].split()) or None
    if done.returncode in (-signal.SIGXCPU, -signal.SIGKILL):
        return f"with these parameters OpenSpiel takes over {_CPU_SECONDS} seconds for a step"
    return "OpenSpiel crashes with these parameters"


def _play(game: Any) -> None:
    rng, deadline = random.Random(0), time.process_time() + _PLAY_SECONDS
    for _ in range(_GAMES):
        state = game.new_initial_state()
        while not state.is_terminal():
            str(state)
            if game.get_type().provides_observation_tensor and not state.is_chance_node():
                state.observation_tensor(0)
            if not (actions := state.legal_actions()):
                raise ValueError("the game comes to a position with neither moves nor a result")
            state.action_to_string(action := rng.choice(actions))
            state = state.child(action)
            if time.process_time() > deadline:
                return
        str(state), state.returns()


def _main() -> None:
    sys.path[:], parameters = json.load(sys.stdin)
    import pyspiel

    seconds = _CPU_SECONDS + round(time.process_time())
    for kind, limit in (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_DATA, _MEMORY), (resource.RLIMIT_CORE, 0):
        with suppress(ValueError, OSError):  # It is lower already.
            resource.setrlimit(kind, (limit, limit))
    complaint = ""
    try:
        game = pyspiel.load_game(parameters.pop("name"), parameters)
        kind, kinds = game.get_type(), pyspiel.GameType
        if kind.dynamics == kinds.Dynamics.SEQUENTIAL and kind.information != kinds.Information.IMPERFECT_INFORMATION:
            _play(game)
    except MemoryError:
        complaint = "with these parameters OpenSpiel needs too much memory"
    except Exception as error:
        complaint = f"OpenSpiel refuses these parameters: {error}"
    print(f"\0{complaint}")  # After whatever the game has printed


if __name__ == "__main__":
    _main()
