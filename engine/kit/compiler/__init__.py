"""Turns a game's Python into a C library that fills the table of cext/game.h.

The translator runs the rules abstractly. What is known before play (the options, the grid, the mover) is *static* and
is computed by Python itself; the rest becomes C. Every call is inlined and every short static loop unrolled, so each
hook ends as one flat function for each player. `program` is the way in.
"""
