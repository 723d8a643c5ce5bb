"""Creepers. state.pxd is the place to start."""

from trellis.cext.variant import prefer_tuned

prefer_tuned(__path__)
