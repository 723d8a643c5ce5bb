"""Monte Carlo tree search: the root, the simulations, and the tree."""

from trellis.cext.variant import prefer_tuned

prefer_tuned(__path__)
