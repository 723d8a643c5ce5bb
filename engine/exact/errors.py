"""Why a table cannot answer."""

from trellis.base.errors import OutOfMemoryError, PositionError


class DamagedTable(Exception):
    """The file is missing, cut short, altered, or of another format or index."""


class TooLarge(PositionError):
    """The table does not fit into the memory that it may use."""


class Unaffordable(TooLarge, OutOfMemoryError):
    """The table is within its limit, but the system refused the memory."""


class Unsettled(PositionError):
    """The game is small enough, but the solver finds no value for it."""
