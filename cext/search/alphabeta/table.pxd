# The transposition table that alpha-beta's threads share.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from trellis.cext.bits.atomic cimport load_word, prefetch, store_word
from trellis.cext.search.alphabeta.score cimport ONE
from trellis.cext.search.memory cimport Region

cdef enum:  # An entry's flags. The rest of the byte is the age.
    AT_LEAST = 1
    AT_MOST = 2
    PROVEN = 4  # No guess touched the score.
    AGE_STEP = 8

cdef enum:
    NO_MOVE = 0xFFFF
    BUCKET = 4
    CLAIMS = 4096
    PROOF_WORTH = 4  # In steps of depth, when an entry must make room
    SLIGHTLY_SHALLOWER = 2


cdef struct Entry:
    int32_t score
    uint16_t move
    uint8_t depth
    uint8_t flags


# No lock guards a slot. Its `check` is the hash xor the entry, so halves from two writers match no position
# (Hyatt and Mann). Four slots fill a cache line.
cdef struct Slot:
    uint64_t check
    uint64_t entry


@cython.final
cdef class Table:
    cdef Region region
    cdef Slot* slots
    cdef size_t mask
    cdef uint8_t age
    cdef uint64_t claims[CLAIMS]  # The positions that some thread is searching now

    cdef void prepare(self, double nodes) noexcept
    cdef void clear(self) noexcept


cdef inline void expect_probe(Table table, uint64_t key) noexcept nogil:
    prefetch(&table.slots[key & table.mask])


cdef inline bint probe(Table table, uint64_t key, Entry* entry) noexcept nogil:
    cdef Slot* bucket = &table.slots[key & table.mask]
    cdef uint64_t word
    cdef int i
    for i in range(BUCKET):
        word = load_word(&bucket[i].entry)
        if load_word(&bucket[i].check) ^ word == key and word:
            memcpy(entry, &word, sizeof(Entry))
            return True
    return False


cdef inline bint is_exact(Entry entry) noexcept nogil:
    return entry.flags & AT_LEAST != 0 and entry.flags & AT_MOST != 0


cdef inline bint is_solved(Entry entry) noexcept nogil:
    """Whether an entry proves the result of its position, and not only a bound on it."""
    return (entry.flags & PROVEN != 0 and (entry.flags & AT_LEAST != 0 or entry.score < -ONE)
            and (entry.flags & AT_MOST != 0 or entry.score > ONE))


cdef inline bint supersedes(Entry entry, Entry old, uint8_t age) noexcept nogil:
    """Only a proof replaces a proven result, and a shallow bound does not replace what this search saw deeper."""
    if entry.flags & PROVEN:
        return True
    if is_solved(old):
        return False
    return is_exact(entry) or entry.depth + SLIGHTLY_SHALLOWER >= old.depth or old.flags & -AGE_STEP != age


cdef inline void store(Table table, uint64_t key, Entry entry) noexcept nogil:
    """Supersede the position's own entry, or else the shallowest, counting those of earlier searches as shallower."""
    cdef Slot* bucket = &table.slots[key & table.mask]
    cdef Entry old
    cdef uint64_t word
    cdef int i, worth, victim = 0, least = 1000
    for i in range(BUCKET):
        word = load_word(&bucket[i].entry)
        memcpy(&old, &word, sizeof(Entry))
        if load_word(&bucket[i].check) ^ word == key:
            if not supersedes(entry, old, table.age):
                return
            victim = i
            break
        worth = old.depth - (0 if old.flags & -AGE_STEP == table.age else 8) if word else -1000
        worth += PROOF_WORTH if old.flags & PROVEN else 0
        if worth < least:
            victim, least = i, worth
    entry.flags |= table.age
    memcpy(&word, &entry, sizeof(Entry))
    store_word(&bucket[victim].entry, word)
    store_word(&bucket[victim].check, word ^ key)


cdef inline bint is_claimed(Table table, uint64_t key) noexcept nogil:
    return load_word(&table.claims[key % CLAIMS]) == key


cdef inline void set_claim(Table table, uint64_t key, bint claimed) noexcept nogil:
    store_word(&table.claims[key % CLAIMS], key if claimed else 0)
