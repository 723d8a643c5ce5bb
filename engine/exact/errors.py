"""Why a table cannot answer."""

from trellis.base.errors import PositionError


class DamagedTable(Exception):
    """The file is missing, cut short, altered, or of another format or index."""


class TooLarge(PositionError):
    """The table does not fit into the memory that it may use."""
