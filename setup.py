"""Builds the compiled core. The rest of the package is described in pyproject.toml.

Every .pyx file under cext/ is one module. Those in the hot packages are compiled twice on x86-64: once for any
processor, and once, into a folder `avx2`, for the tuned path. `trellis.cext.variant` chooses between them at import.
Each game that is one file in engine/games is written with the kit, and is built in the same two ways from its C.
For the sanitizers, TRELLIS_VARIANT=portable or avx2 builds only that one, and TRELLIS_CFLAGS adds flags.
"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

FLOORS = {"trellis": "engine", "trellis.cext": "cext", "trellis.cli": "cli"}
HOT_PACKAGES = {"games", "search", "net", "learn", "vector"}  # With all the folders inside them
# Cython finds `cimport trellis.cext.game` only in a folder tree of that name, so it works on a copy.
STAGE = Path("build/cython")
# Without contraction, a seeded search gives the same result in both builds.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-strict-aliasing", "-Wno-psabi"]
TUNED_FLAGS = ["-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt"]
KIT_GAMES = sorted(path.stem for path in Path("engine/games").glob("[!_]*.py"))
KIT_FLAGS = ["-O2", "-w", "-fno-wrapv", "-fno-stack-protector"]  # As a user's game gets
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "binding": False,
}


def packages() -> list[str]:
    return [*FLOORS, *(f"{name}.{child}" for name, folder in FLOORS.items() for child in find_packages(folder))]


def extensions() -> list[Extension]:
    added = os.environ.get("TRELLIS_CFLAGS", "").split()
    can_tune = platform.machine().lower() in {"x86_64", "amd64"} and "arm64" not in os.environ.get("ARCHFLAGS", "")
    only = os.environ.get("TRELLIS_VARIANT")
    found = []
    modules = {source: source.with_suffix("").parts for source in sorted(Path("cext").rglob("*.pyx"))}
    modules |= {Path(f"engine/games/{name}.py"): ("cext", "games", f"kit_{name}") for name in KIT_GAMES}
    for source, place in modules.items():
        parts, flags = ["trellis", *place], FLAGS + (KIT_FLAGS if source.suffix == ".py" else []) + added
        tuned = can_tune and parts[2] in HOT_PACKAGES and only != "portable"
        extension = partial(Extension, sources=[source.as_posix()], libraries=["m"] if source.suffix == ".py" else [])
        if not (tuned and only == "avx2"):
            found.append(extension(".".join(parts), extra_compile_args=flags))
        if tuned:
            name = ".".join([*parts[:-1], "avx2", parts[-1]])
            found.append(extension(name, extra_compile_args=flags + TUNED_FLAGS))
    return found


def write_if_changed(path: Path, content: bytes) -> None:
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def translate_kit_games() -> None:
    """Run the kit's compiler on a copy of the package, since the folders here do not have its name."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, folder in FLOORS.items():
            shutil.copytree(
                folder, Path(scratch, *name.split(".")), ignore=shutil.ignore_patterns("*.so", "*.npz", "*.pyc")
            )
        command = [sys.executable, "-E", "-S", "-B", "-m", "trellis.kit.compiler.shipping", scratch, *KIT_GAMES]
        subprocess.run(command, cwd=scratch, check=True)
        for name in KIT_GAMES:
            write_if_changed(STAGE / f"trellis/engine/games/{name}.c", Path(scratch, f"{name}.c").read_bytes())


class BuildCore(build_ext):
    """Translates each module to C once, and compiles that for each variant."""

    def run(self) -> None:
        from Cython.Build import cythonize

        self.parallel = os.cpu_count() or 1
        write_if_changed(STAGE / "trellis/__init__.py", b"")
        for path in Path("cext").rglob("*"):
            if path.suffix in {".pyx", ".pxd", ".h"} or path.name == "__init__.py":
                write_if_changed(STAGE / "trellis" / path, path.read_bytes())
        translate_kit_games()
        sources = sorted(str(STAGE / "trellis" / source) for source in Path("cext").rglob("*.pyx"))
        cythonize(sources, include_path=[str(STAGE)], compiler_directives=DIRECTIVES, nthreads=self.parallel)

        headers = [str(path) for path in STAGE.rglob("*.h")]
        for extension in self.extensions:
            # A file of its own for each variant, or the two would share one object file.
            translated = Path("trellis", extension.sources[0]).with_suffix(".c")
            unit = STAGE / "units" / f"{extension.name}.c"
            write_if_changed(unit, f'#include "{translated.as_posix()}"\n'.encode())
            extension.sources = [str(unit)]
            extension.depends = [str(STAGE / translated), *headers]
            extension.include_dirs = [str(STAGE)]
            if self.inplace:
                Path(self.get_ext_fullpath(extension.name)).parent.mkdir(exist_ok=True)
        super().run()


if __name__ == "__main__":
    setup(
        packages=packages(),
        package_dir=FLOORS,
        package_data={"": ["py.typed", "*.pxd", "*.pyi", "*.h", "*.npz", "*.css", "static/**/*"]},
        include_package_data=False,
        ext_modules=extensions(),
        cmdclass={"build_ext": BuildCore},
    )
