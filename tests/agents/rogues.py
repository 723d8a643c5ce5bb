"""Agents that misbehave. Run as a script, this is a UGI engine for Connect Four that does so in the way named."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from pathlib import Path


def note_pid(pid=None):
    if folder := os.environ.get("ROGUE_FOLDER"):
        Path(folder, f"{pid or os.getpid()}.pid").touch()


def first(position):
    note_pid()
    return position.moves()[0]


def chatty(position):
    print("thinking")
    print("hard", file=sys.stderr)
    return int(position.moves()[0])


class Hangs:
    def __init__(self):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        note_pid(subprocess.Popen(["sleep", "600"]).pid)
        note_pid()

    def choose(self, position):
        time.sleep(600)


def raises(position):
    return 1 / 0


def segfaults(position):
    ctypes.string_at(0)


def exits(position):
    sys.exit("out of ideas")


def kills_itself(position):
    os.kill(os.getpid(), signal.SIGKILL)


def floods(position):
    while True:
        print("x" * 1000)


def illegal(position):
    return "9\x1b[2J"


def forgets(position):
    pass


def reads_input(position):
    return input()


def slow(position):
    time.sleep(0.1)
    return position.moves()[0]


def waits_for_gate(position):
    """Plays like `first`, but stalls in the middle of a game for as long as a file `gate` exists."""
    gate = Path(os.environ.get("ROGUE_FOLDER", "."), "gate")
    if len(position.history) > 6 and gate.exists():
        note_pid()
        while gate.exists():
            time.sleep(0.01)
    return position.moves()[0]


class Tuned:
    """Fails with what it was given."""

    def __init__(self, seed, column=1, depth=None, label: str = ""):
        self.given = [column, depth, label]

    def choose(self, position, Wide=False):
        raise ValueError([*self.given, Wide])


def takes_any(position, **settings):
    raise ValueError(settings)


class NoMethod:
    pass


def serve(fault, log):
    note_pid()
    moves = []
    hanging = Hangs() if fault == "hangs" else None
    for line in sys.stdin:
        if log:
            with Path(log).open("a") as file:
                file.write(line)
        command, *words = line.split()
        if command == "ugi":
            print("id name rogue\r\noption name Game type string default x\noption name Skill Level type spin\nugiok")
        elif command == "isready":
            print("readyok")
        elif command == "position":
            moves = words[words.index("moves") + 1 :] if "moves" in words else []
        elif command == "quit":
            return
        elif command == "go" and fault == "none":
            print("info depth 1\nbestmove", next(column for column in "1234567" if moves.count(column) < 6))
        elif command == "go" and hanging:
            hanging.choose(None)
        elif command == "go" and fault == "mute":
            print("bestmove")
        elif command == "go" and fault == "babbles":
            while True:
                print("info nodes 1", flush=True)
                time.sleep(0.01)
        elif command == "go" and fault == "endless_line":
            while True:
                sys.stdout.write("x" * 1000)
        elif command == "go" and fault == "closes":
            os.close(1)
            time.sleep(600)
        elif command == "go":
            print("bestmove", globals()[fault](None))
        sys.stdout.flush()


if __name__ == "__main__":
    serve(sys.argv[1], sys.argv[2] if sys.argv[2:] else None)
