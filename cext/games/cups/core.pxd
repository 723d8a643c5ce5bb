cimport cython

from trellis.cext.game cimport Game
from trellis.cext.games.cups.evaluation cimport Weights
from trellis.cext.games.cups.rules cimport Variant


@cython.final
cdef class Cups(Game):
    cdef Variant variant
    cdef Weights weights
