"""The compiled parts of trellis.kit that are the same for every game."""
