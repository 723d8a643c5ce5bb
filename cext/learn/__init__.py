"""Training: the self-play that feeds a net, and its gradient."""

from trellis.cext.variant import prefer_tuned

prefer_tuned(__path__)
