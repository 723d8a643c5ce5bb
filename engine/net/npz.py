"""Reads NumPy's .npz files without NumPy, whose import takes longer than a short analysis, and without pickle."""

import math
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from trellis.base.errors import PositionError, quote

MAX_BYTES = 64 * 2**20  # Of one array
_ITEM_SIZES = {"|u1": 1, "<i2": 2, "<u2": 2, "<i4": 4, "<f4": 4}
_HEADER = re.compile(
    rb"\x93NUMPY\x01\x00..\{'descr': '([^']*)', 'fortran_order': False, 'shape': \(([\d, ]{0,40})\), \} *\n", re.DOTALL
)


class Array(NamedTuple):
    shape: tuple[int, ...]
    data: bytes


@contextmanager
def opened(path: str) -> Iterator[zipfile.ZipFile]:
    """The archive. Damage that shows while it is being read is reported as bad input too."""
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except PositionError:
        raise
    except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        if isinstance(error, OSError) and error.filename is not None:
            raise PositionError(f"cannot be read: {error.strerror}") from None
        raise PositionError("damaged, or not a .npz file") from None


def read_array(archive: zipfile.ZipFile, name: str, kind: str) -> Array:
    """An array whose type NumPy writes as `kind`."""
    if f"{name}.npy" not in archive.namelist():
        raise PositionError(f"not a file of weights: it has no array {quote(name)}")
    entry = archive.getinfo(f"{name}.npy")
    if entry.file_size > MAX_BYTES:
        raise PositionError(f"{name}: larger than the limit of {MAX_BYTES // 2**20} MB")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise PositionError(f"{name}: damaged, or compressed in a way that NumPy does not use")
    with archive.open(entry) as file:
        content = file.read(entry.file_size)
    header = _HEADER.match(content)
    if header is None or header[1] != kind.encode():
        raise PositionError(f"{name}: expected an array of type {quote(kind)}, in C order")
    array = Array(tuple(map(int, re.findall(rb"\d+", header[2]))), content[header.end() :])
    if len(array.data) != math.prod(array.shape) * _ITEM_SIZES[kind]:
        raise PositionError(f"{name}: damaged: its length does not match its shape")
    return array
