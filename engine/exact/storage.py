"""The file that holds a table.

It has one line of text, which names the format and the index, and then blocks of 4 kB. Each block holds the leads of
682 positions as floats, their distances as 16-bit numbers, and a CRC-32 of the first line, its own number and its data.
So a look-up reads and checks one block, and needs nothing else of the file.
"""

import struct
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from trellis.cext.exact.index import Index
from trellis.cext.exact.solution import Solution
from trellis.exact.errors import DamagedTable

FORMAT = 1  # Raise it when the file, the solver's numbers or a built-in index changes.
_ENTRIES = 682
_DATA = 6 * _ENTRIES
_BLOCK = _DATA + 4
_KEPT_BLOCKS = 256


class TableFile:
    """Reads blocks as they are needed. It holds no file open, so another process may replace or delete it."""

    def __init__(self, game: str, index: Index, opener: Callable[[], BinaryIO]) -> None:
        self._header = f"trellis table {FORMAT} {sys.byteorder} {game!a} {index.key!a} {index.size}\n".encode()
        self._blocks = range(-(-index.size // _ENTRIES))
        self._opener = opener
        self._kept: dict[int, bytes] = {}

    def entry(self, number: int) -> tuple[float, int]:
        """The lead and the distance of a position."""
        data, place = self._block(number // _ENTRIES), number % _ENTRIES
        return struct.unpack_from("f", data, 4 * place)[0], struct.unpack_from("H", data, 4 * _ENTRIES + 2 * place)[0]

    def is_sound(self, *, check_all: bool) -> bool:
        """Whether the first line is right, and the last block, or every block."""
        try:
            for _ in self._read(self._blocks if check_all else self._blocks[-1:]):
                pass
        except DamagedTable:
            return False
        return True

    def write(self, solution: Solution, file: BinaryIO) -> None:
        file.write(self._header)
        for number in self._blocks:
            data = solution.entries(number * _ENTRIES, _ENTRIES)
            file.write(data + self._checksum(number, data))

    def _block(self, number: int) -> bytes:
        if number not in self._kept:
            if len(self._kept) == _KEPT_BLOCKS:
                self._kept.clear()
            (self._kept[number],) = self._read([number])
        return self._kept[number]

    def _read(self, numbers: Iterable[int]) -> Iterator[bytes]:
        try:
            with self._opener() as file:
                if file.read(len(self._header)) != self._header:
                    raise DamagedTable
                for number in numbers:
                    file.seek(len(self._header) + number * _BLOCK)
                    data = file.read(_DATA)
                    if file.read(4) != self._checksum(number, data):
                        raise DamagedTable
                    yield data
        except OSError as error:
            raise DamagedTable from error

    def _checksum(self, number: int, data: bytes | bytearray) -> bytes:
        return zlib.crc32(data, zlib.crc32(self._header, number)).to_bytes(4, "little")
