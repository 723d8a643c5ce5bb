"""Finds other people's engines. They are judges only: nothing of theirs may go into training."""

import os
import shutil

PACKAGES = {"gtp-rhino": "grhino", "gnugo": "gnugo", "fairy-stockfish": "fairy-stockfish", "gnubg": "gnubg"}


def find(program):
    """Its path. Debian keeps games in a folder that is often not searched."""
    if path := shutil.which(program, path=os.pathsep.join([*os.get_exec_path(), "/usr/games"])):
        return path
    raise FileNotFoundError(f"{program} is not installed; Debian has it in the package {PACKAGES[program]}")
