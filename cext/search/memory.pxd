cimport cython


@cython.final
cdef class Region:
    cdef char* start
    cdef readonly size_t size
    cdef void* mapping
    cdef size_t mapped
    cdef object owner  # Of bytes that are not mapped for this alone

    cdef map(self, size_t size)
