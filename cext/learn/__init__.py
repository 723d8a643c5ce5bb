"""The learned evaluation: the net, the self-play that feeds it, and its gradient."""

from trellis.cext.variant import prefer_tuned

prefer_tuned(__path__)
