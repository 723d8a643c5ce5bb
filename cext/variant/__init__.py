"""Chooses between the portable and the tuned build of the hot modules."""

import os
from collections.abc import MutableSequence

from trellis.cext.variant.cpu import has_avx2_and_bmi2

_TUNED = "avx2"
_forced_portable = os.environ.get("TRELLIS_PORTABLE", "") not in ("", "0")
_built = os.path.isdir(f"{__path__[0]}/../search/{_TUNED}")  # noqa: PTH112 - pathlib is slow to import

NAME = _TUNED if _built and has_avx2_and_bmi2() and not _forced_portable else "portable"


def prefer_tuned(package_path: MutableSequence[str]) -> None:
    """Make a package find its modules in its tuned folder first, so that both builds go by the same names."""
    if NAME == _TUNED:
        package_path.insert(0, f"{package_path[0]}/{_TUNED}")
