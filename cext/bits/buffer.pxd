# Bytes that grow at their end, without the GIL. A buffer starts as zeros, and its owner frees `start`.

from libc.stdlib cimport realloc


cdef struct Buffer:
    char* start
    size_t size, room


cdef inline char* extend(Buffer* buffer, size_t more) noexcept nogil:
    """Add bytes, and return where they begin; or NULL if there is no memory. The earlier ones may move."""
    cdef size_t room = 64 + 3 * (buffer.size + more) // 2
    cdef char* moved
    if buffer.size + more >= buffer.room:
        moved = <char*>realloc(buffer.start, room)
        if moved == NULL:
            return NULL
        buffer.start, buffer.room = moved, room
    buffer.size += more
    return buffer.start + buffer.size - more
