"""Finds the .pxd and .h files that a compiled game is built against."""

import os
from pathlib import Path

from trellis import cext


def get_include() -> str:
    """The folder to give Cython as `include_path`, and the C compiler as `include_dirs`."""
    core = Path(cext.__file__).parent
    # An editable install has no folder called `trellis`, but its build left a copy of the headers in one.
    staged = core.parent / "build" / "cython"
    return os.fspath(staged if (staged / "trellis" / "cext").is_dir() else core.parent.parent)
