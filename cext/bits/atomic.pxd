# What threads need to share memory: C11 atomic operations, as GCC and Clang offer them on plain variables.

from libc.stdint cimport int64_t, uint8_t, uint64_t


cdef extern from "<sched.h>" nogil:
    """
    #define trellis_load(place) __atomic_load_n(place, __ATOMIC_RELAXED)
    #define trellis_store(place, value) __atomic_store_n(place, value, __ATOMIC_RELAXED)
    #define trellis_add(place, amount) __atomic_fetch_add(place, amount, __ATOMIC_RELAXED)
    #define trellis_unlock(flag) __atomic_store_n(flag, 0, __ATOMIC_RELEASE)
    static inline void trellis_lock(unsigned char *flag) {
        while (__atomic_exchange_n(flag, 1, __ATOMIC_ACQUIRE))
            for (int spins = 0; trellis_load(flag); spins++)
                if (spins > 4096) sched_yield();  /* The holder has probably lost its core. */
    }
    static inline void trellis_fetch_to_write(const void *start, size_t size) {
        for (size_t at = 0; at < size + 32; at += 64) {
    #ifdef __AVX2__  /* Compilers want a flag for this instruction, though every such processor takes it. */
            __asm__("prefetchw %0" : : "m"(((const char *)start)[at]));
    #else
            __builtin_prefetch((const char *)start + at, 1);
    #endif
        }
    }
    """
    uint64_t load_word "trellis_load"(const uint64_t* place)
    void store_word "trellis_store"(uint64_t* place, uint64_t value)
    int load_int "trellis_load"(const int* place)
    void store_int "trellis_store"(int* place, int value)
    # Returns the value before the addition.
    int64_t fetch_add "trellis_add"(int64_t* place, int64_t amount)
    void lock "trellis_lock"(uint8_t* flag)
    void unlock "trellis_unlock"(uint8_t* flag)
    void prefetch "__builtin_prefetch"(const void* place)
    void fetch_to_write "trellis_fetch_to_write"(const void* start, size_t size)
