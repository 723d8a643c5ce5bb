"""Positions as arrays for a net, and many games stepped at once."""

from trellis.cext.variant import prefer_tuned

prefer_tuned(__path__)
