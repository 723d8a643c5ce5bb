"""The size of Connect Four's board."""

COLUMNS, ROWS = 7, 6
