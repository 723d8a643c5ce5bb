"""The searches. They know a game only through `trellis.cext.game.Game`."""

from trellis.cext.variant import prefer_tuned

prefer_tuned(__path__)
