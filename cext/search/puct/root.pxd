cimport cython
from libc.stdint cimport uint32_t, uint64_t

from trellis.cext.search.evaluator cimport Evaluator
from trellis.cext.search.limits cimport Limits
from trellis.cext.search.puct.gumbel cimport Halving
from trellis.cext.search.puct.node cimport Tuning
from trellis.cext.search.puct.simulation cimport Simulator
from trellis.cext.search.puct.tree cimport Edge, Node, Tree

cdef enum:
    FINISHED = -1


@cython.final
cdef class Puct:
    cdef Evaluator evaluator
    cdef Tree tree
    cdef Limits limits
    cdef Tuning tuning
    cdef list wins, threads
    cdef Simulator leader
    cdef bytes root
    cdef uint64_t seed
    cdef int top, beside_a_proof
    cdef bint fair, hurry
    cdef bint unasked  # The root has not been put in the queue yet.
    cdef Halving halving

    cdef Node* node(self) noexcept nogil
    cdef uint32_t find(self, int ply, uint32_t place, uint64_t key) noexcept nogil
    cdef void open_root(self) noexcept nogil
    cdef int advance(self, Simulator thread, int budget) noexcept nogil
    cdef Edge* neglected(self, Simulator thread, bint proven) noexcept nogil
    cdef void make_room(self) noexcept nogil
