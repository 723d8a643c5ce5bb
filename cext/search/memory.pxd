cimport cython


@cython.final
cdef class Region:
    cdef char* start
    cdef readonly size_t size
    cdef void* mapping
    cdef size_t mapped
