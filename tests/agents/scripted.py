"""A UCI or GTP engine that logs what it hears: scripted.py PROTOCOL LOG [COMMAND=ANSWER ...]

Answers to one command are used in turn, and the last stays. `die`, `hang` and `flood` are done, not said.
"""

import sys
import time
from pathlib import Path

USUAL = {
    "uci": "option name Hash type spin\noption name UCI_Variant type combo default chess var chess var losalamos"
    " var breakthrough\nuciok",
    "isready": "readyok",
}


def serve(protocol, log, *script):
    answers = {}
    for command, _, answer in (entry.partition("=") for entry in script):
        answers.setdefault(command, []).append(answer)
    for line in sys.stdin:
        with Path(log).open("a") as file:
            file.write(line)
        if (command := line.split()[0]) == "quit":
            return
        left = answers.get(command, [USUAL.get(command, "=" if protocol == "gtp" else "")])
        answer = (left.pop(0) if left[1:] else left[0]).replace("|", "\r\n")
        if answer == "die":
            sys.exit("out of ideas")
        if answer == "hang":
            time.sleep(600)
        while answer == "flood":
            print("x" * 1000)
        print(answer, end="\n\n", flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])
