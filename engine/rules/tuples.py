"""Small groups of cells whose contents a net looks up in tables. cext/net/tuples.pxd gives the formula."""

from typing import NamedTuple


class Tuples(NamedTuple):
    """The default is none at all. Arrays are in the machine's byte order."""

    steps: bytes = b""  # For each feature a row of 16-bit integers: what it adds to each tuple's index
    starts: bytes = b""  # A 32-bit integer for each tuple: where its table begins
    entries: int = 0  # Of all tables
    site_entries: int = 0  # Of those of the first tuples, which lie round each cell
    fewest: int = 0  # The features that are on at the phase 0,
    most: int = 1  # and at 1
