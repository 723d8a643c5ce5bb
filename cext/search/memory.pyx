"""Memory for a search, reserved before it starts."""

cimport cython
from posix.mman cimport MAP_ANONYMOUS, MAP_FAILED, MAP_NORESERVE, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, munmap


cdef extern from "<sys/mman.h>":
    """
    #ifdef MADV_HUGEPAGE
    #define trellis_want_huge_pages(start, size) madvise(start, size, MADV_HUGEPAGE)
    #else
    #define trellis_want_huge_pages(start, size) 0
    #endif
    """
    int want_huge_pages "trellis_want_huge_pages"(void* start, size_t size)

cdef size_t HUGE_PAGE = 2 << 20
cdef size_t SMALL = 1 << 15  # Mappings of their own would put many such at one place in the caches.
cdef size_t LINE = 64


@cython.final
cdef class Region:
    """Zeroed bytes that cost nothing until they are touched.

    Huge pages spare a large search most of its page faults and TLB misses. The first stretch keeps small pages, since
    clearing a huge one would take longer than a small search.
    """

    def __cinit__(self, size_t size, Region whole=None, size_t offset=0):
        """With `whole`, it is a part of that."""
        self.size = size
        if whole is not None:
            if size > whole.size or offset > whole.size - size:
                raise ValueError("the part does not fit")
            self.owner, self.start = whole, whole.start + offset
        elif size <= SMALL:
            self.owner = bytearray(size + 2 * LINE)
            self.start = <char*>((<size_t><char*>self.owner + LINE - 1) & ~(LINE - 1))
        else:
            self.map(size)

    cdef map(self, size_t size):
        self.mapped = size + HUGE_PAGE
        cdef int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE
        self.mapping = mmap(NULL, self.mapped, PROT_READ | PROT_WRITE, flags, -1, 0)
        if self.mapping == MAP_FAILED:
            self.mapping = NULL
            raise MemoryError(f"cannot reserve {size >> 20} MB")
        cdef size_t small = HUGE_PAGE // 8
        cdef size_t huge = (<size_t>self.mapping + small + HUGE_PAGE - 1) & ~(HUGE_PAGE - 1)
        self.start = <char*>(huge - small)
        if size > HUGE_PAGE:
            want_huge_pages(<void*>huge, size - small)

    def __dealloc__(self):
        if self.mapping:
            munmap(self.mapping, self.mapped)
