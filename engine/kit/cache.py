"""The folder of compiled rules, and the compiler that fills it."""

import os
import shlex
import shutil
import sys
from importlib.util import find_spec, source_hash
from pathlib import Path

from trellis.base.cache import cache_folder
from trellis.cext import variant

_SEAL = 16  # Characters of a digest


def folder() -> Path:
    return cache_folder() / "rules"


def digest(data: bytes) -> str:
    """As Python stamps its own compiled files. Importing hashlib would take longer than all the rest of a start."""
    return source_hash(data).hex()


def sealed(data: bytes) -> bytes:
    """Loading half a library would crash, so each file in the cache ends in a digest of the rest."""
    return data + digest(data).encode()


def unsealed(path: Path) -> bytes | None:
    """What a file holds before its seal; None if it is missing or damaged."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    return data[:-_SEAL] if sealed(data[:-_SEAL]) == data else None


def find_compiler() -> list[str] | None:
    """The command for $CC, the system's compiler, or that of the package ziglang."""
    chosen = shlex.split(os.environ.get("CC", ""))
    for command in [chosen] if chosen else [["cc"], ["gcc"], ["clang"]]:
        if program := shutil.which(command[0]):
            return [program, *command[1:]]
    return [sys.executable, "-m", "ziglang", "cc"] if find_spec("ziglang") else None


def toolchain(compiler: list[str] | None) -> str:
    """Changes with the compiler and with the processor."""
    program = compiler and Path(compiler[0]).stat()
    return repr(
        (compiler, program and (program.st_size, program.st_mtime_ns), variant.NAME, os.uname().machine, sys.platform)
    )
