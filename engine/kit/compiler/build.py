"""Compiles C into a shared library, once: the cache is keyed by the C itself, the compiler and the processor.

The C holds all that the source and the options mean, and the contract's version. So no edit of a file, of a module that
it imports, or of a notebook's variable can bring up a stale library.
"""

import atexit
import shutil
import subprocess
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from trellis.base.errors import OperationalError, PositionError, printable
from trellis.base.locks import FOREVER, locked
from trellis.cext import variant
from trellis.kit.cache import digest, folder, sealed, toolchain, unsealed
from trellis.kit.compiler.source import stamp_of

FLAGS = (
    "-O2",
    "-fPIC",
    "-shared",
    "-w",
    "-ffp-contract=off",
    "-fno-strict-aliasing",
    "-fno-stack-protector",
    "-Wno-psabi",
)
TUNED_FLAGS = ("-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt")
_MOST_KEPT = 1000  # Files in the cache
_LONGEST_BUILD = 300  # Seconds


def shipped_library(name: str, source: str) -> Path | None:
    """The library that was built with Trellis for a game that ships, if it is from this very C."""
    spec = find_spec(f"trellis.cext.games.kit_{name}") if name.isalnum() else None
    library = Path(spec.origin) if spec and spec.origin else None
    return library if library and stamp_of(source).encode() in library.read_bytes() else None


def cached_library(source: str, compiler: list[str]) -> Path:
    flags = [*FLAGS, *(TUNED_FLAGS if variant.NAME != "portable" else ())]
    if "ziglang" in compiler:
        flags += ["-mcpu=baseline"] if variant.NAME == "portable" else ["-mcpu=x86_64_v3"]
    key = digest(repr((source, flags, toolchain(compiler))).encode())
    library = folder() / f"{key}.so"
    if unsealed(library):
        return library
    try:
        return _build(source, [*compiler, *flags], library)
    except OSError:  # A cache that cannot be written costs time, but stops nothing.
        return _build(source, [*compiler, *flags], _scratch_folder() / library.name)


def _build(source: str, command: list[str], library: Path) -> Path:
    with locked(library.with_suffix(".lock"), FOREVER), tempfile.TemporaryDirectory(dir=library.parent) as scratch:
        if unsealed(library):
            return library
        code, draft = Path(scratch, "rules.c"), Path(scratch, "rules.so")
        code.write_text(source, encoding="utf-8")
        try:
            done = subprocess.run(
                [*command, "-o", draft, code, "-lm"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_LONGEST_BUILD,
            )
        except subprocess.TimeoutExpired:
            raise PositionError(f"the rules are too large: compiling them took over {_LONGEST_BUILD} s") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").splitlines()
            cause = next((line for line in said if "error" in line), f"status {done.returncode}")
            raise OperationalError(
                f"the C compiler {printable(command[0])} failed ({printable(cause[:300])}); "
                "set CC to another, or set TRELLIS_INTERPRET=1"
            )
        data = draft.read_bytes()
        draft.write_bytes(sealed(data))
        draft.replace(library)
    _forget_the_oldest()
    return library


def _forget_the_oldest() -> None:
    with suppress(OSError):  # Another process may be doing the same.
        for path in sorted(folder().glob("*.*"), key=lambda path: path.stat().st_atime)[:-_MOST_KEPT]:
            path.unlink()


def _scratch_folder() -> Path:
    scratch = Path(tempfile.mkdtemp(prefix="trellis-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    return scratch
