"""A 64-bit hash of an immutable Python value.

Python's own `hash` will not do: it changes from one process to the next, and it collides on everyday values, such as
-1 and -2, while proofs take equal hashes for equal positions.
"""

from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.stdint cimport uint64_t

from enum import Enum
from numbers import Integral, Real


cdef enum:  # Each kind of value starts from its own number.
    NOTHING = 1
    INTEGER
    BIG_INTEGER
    RATIO
    TEXT
    BYTES
    SEQUENCE
    SET
    MEMBER
    RECORD

cdef dict compared_fields = {}  # Of each frozen dataclass met so far


class Mutable(TypeError):
    """Holds the type of a value that may change, or whose equality is its own affair."""


cpdef uint64_t digest(object value) except? 0:
    """Equal values have the same digest, in every process."""
    if isinstance(value, int):
        return of_integer(value)
    if isinstance(value, str):
        return of_text(<str>value)
    if isinstance(value, tuple):
        return of_items(SEQUENCE, <tuple>value)
    if value is None:
        return extended(NOTHING, 0)
    if isinstance(value, frozenset):
        return of_set(value)
    if isinstance(value, bytes):
        return of_bytes(BYTES, <bytes>value)
    if isinstance(value, Enum):
        return extended(MEMBER, digest((type(value).__name__, value.name)))
    if type(value) in compared_fields or is_frozen_dataclass(type(value)):
        return extended(of_text(type(value).__name__), of_record(value))
    if isinstance(value, Integral):
        return of_integer(int(value))
    if isinstance(value, Real):
        return of_real(value)
    raise Mutable(type(value))


cdef uint64_t of_integer(object number) except? 0:
    cdef int overflow
    cdef long long small = PyLong_AsLongLongAndOverflow(number, &overflow)
    if not overflow:
        return extended(extended(INTEGER, 0), small)
    return of_bytes(BIG_INTEGER, number.to_bytes(number.bit_length() // 8 + 1, "little", signed=True))


cdef uint64_t of_real(object number) except? 0:
    try:
        top, bottom = number.as_integer_ratio()
    except (OverflowError, ValueError):  # Not finite
        return extended(RATIO, of_text(str(number)))
    return of_integer(top) if bottom == 1 else of_items(RATIO, (top, bottom))


cdef uint64_t of_text(str text) noexcept:
    cdef uint64_t running = extended(TEXT, 0)
    cdef Py_UCS4 letter
    for letter in text:
        running = extended(running, letter)
    return running


cdef uint64_t of_bytes(int kind, bytes data) noexcept:
    cdef uint64_t running = extended(kind, 0)
    cdef unsigned char byte
    for byte in data:
        running = extended(running, byte)
    return running


cdef uint64_t of_items(int kind, tuple items) except? 0:
    cdef uint64_t running = extended(kind, 0)
    for item in items:
        running = extended(running, digest(item))
    return running


cdef uint64_t of_set(object members) except? 0:
    cdef uint64_t total = 0  # A sum does not depend on the order.
    for member in members:
        total += digest(member)
    return extended(extended(SET, 0), total)


cdef uint64_t of_record(object record) except? 0:
    return of_items(RECORD, tuple([getattr(record, name) for name in compared_fields[type(record)]]))


cdef bint is_frozen_dataclass(object kind) except -1:
    from dataclasses import fields, is_dataclass

    if not (is_dataclass(kind) and kind.__dataclass_params__.frozen):
        return False
    compared_fields[kind] = [field.name for field in fields(kind) if field.compare]
    return True
