"""Alpha-beta: the root, the depth-first search below it, and the transposition table."""

from trellis.cext.variant import prefer_tuned

prefer_tuned(__path__)
