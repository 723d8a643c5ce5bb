"""Compiles C into a shared library, once: the cache is keyed by the C itself, the compiler and the processor.

The C holds all that the source and the options mean, and the contract's version. So no edit of a file, of a module that
it imports, or of a notebook's variable can bring up a stale library.
"""

import os
import shlex
import shutil
import sys
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path

from trellis.cext import variant
from trellis.errors import PositionError, printable
from trellis.exact.cache import cache_folder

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
TUNED_FLAGS = ("-mavx2", "-mbmi", "-mbmi2", "-mpopcnt")
NO_COMPILER = (
    "there is no C compiler, so these rules are interpreted, which is a thousand times slower; "
    "`pip install ziglang` gets one"
)
_MOST_KEPT = 200
_LONGEST_BUILD = 300  # Seconds


def stamp(source: str) -> str:
    return blake2b(source.encode(), digest_size=16).hexdigest()


def stamped(source: str) -> str:
    """C whose library shows which C it was made from."""
    return f'{source}\n__attribute__((visibility("default"))) const char trellis_stamp[] = "{stamp(source)}";\n'


def shipped_library(name: str, source: str) -> Path | None:
    """The library that was built with Trellis for a game that ships, if it is from this very C."""
    spec = find_spec(f"trellis.cext.games.kit_{name}") if name.isidentifier() else None
    library = Path(spec.origin) if spec and spec.origin else None
    return library if library and stamp(source).encode() in library.read_bytes() else None


def find_compiler() -> list[str] | None:
    """The command for $CC, the system's compiler, or that of the package ziglang."""
    chosen = shlex.split(os.environ.get("CC", ""))
    for command in [chosen] if chosen else [["cc"], ["gcc"], ["clang"]]:
        if program := shutil.which(command[0]):
            return [program, *command[1:]]
    return [sys.executable, "-m", "ziglang", "cc"] if find_spec("ziglang") else None


def cached_library(source: str, compiler: list[str]) -> Path:
    flags = [*FLAGS, *(TUNED_FLAGS if variant.NAME != "portable" else ())]
    if "ziglang" in compiler:
        flags += ["-mcpu=baseline"] if variant.NAME == "portable" else ["-mcpu=x86_64_v3"]
    program = Path(compiler[0]).stat()
    key = stamp(repr((source, compiler, flags, program.st_size, program.st_mtime_ns, os.uname().machine, sys.platform)))
    library = cache_folder() / "rules" / f"{key}.so"
    if _is_whole(library):
        return library
    try:
        return _build(source, [*compiler, *flags], library)
    except OSError:  # A cache that cannot be written costs time, but stops nothing.
        return _build(source, [*compiler, *flags], _scratch_folder() / library.name)


def _is_whole(library: Path) -> bool:
    """Loading half a library would crash, so each ends in a digest of the rest."""
    try:
        data = library.read_bytes()
    except OSError:
        return False
    return blake2b(data[:-16], digest_size=16).digest() == data[-16:]


def _build(source: str, command: list[str], library: Path) -> Path:
    import subprocess
    import tempfile

    from filelock import FileLock

    library.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(library.with_suffix(".lock")), tempfile.TemporaryDirectory(dir=library.parent) as folder:
        if _is_whole(library):
            return library
        code, draft = Path(folder, "rules.c"), Path(folder, "rules.so")
        code.write_text(source, encoding="utf-8")
        try:
            done = subprocess.run(
                [*command, "-o", draft, code], stdin=subprocess.DEVNULL, capture_output=True, timeout=_LONGEST_BUILD
            )
        except subprocess.TimeoutExpired:
            raise PositionError(f"the rules are too large: compiling them took over {_LONGEST_BUILD} s") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").splitlines()
            cause = next((line for line in said if "error" in line), f"status {done.returncode}")
            raise PositionError(
                f"the C compiler {printable(command[0])} failed ({printable(cause[:300])}); "
                "set CC to another, or set TRELLIS_INTERPRET=1"
            )
        data = draft.read_bytes()
        draft.write_bytes(data + blake2b(data, digest_size=16).digest())
        draft.replace(library)
    _forget_the_oldest(library.parent)
    return library


def _forget_the_oldest(folder: Path) -> None:
    from contextlib import suppress

    with suppress(OSError):  # Another process may be doing the same.
        for library in sorted(folder.glob("*.so"), key=lambda path: path.stat().st_atime)[:-_MOST_KEPT]:
            for path in folder.glob(f"{library.stem}.*"):
                path.unlink()


def _scratch_folder() -> Path:
    import atexit
    import tempfile

    folder = Path(tempfile.mkdtemp(prefix="trellis-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
