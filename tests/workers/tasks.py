"""Functions that workers can import."""

import os
import signal
import time

import trellis
from trellis.plugins import PythonGame, register


def die_once(path):
    if not path.exists():
        path.touch()
        signal.raise_signal(signal.SIGKILL)
    return path


def pid_of_worker(_):
    return os.getpid()


def hang_in_a_step(path):
    class Endless(PythonGame):
        def start(self):
            return 0

        def to_move(self, state):
            return self.players[0]

        def moves(self, state):
            return ["a", "b"]

        def play(self, state, token):
            path.touch()
            time.sleep(1000)

        def result(self, state):
            return None

    trellis.analyze(trellis.load({"game": register(Endless)}), nodes=10)
