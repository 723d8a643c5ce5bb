"""What this processor can run."""

cdef extern from *:
    """
    #if defined(__x86_64__)
    #define trellis_can_run_tuned() \
        (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt"))
    #else
    #define trellis_can_run_tuned() 0
    #endif
    """
    bint trellis_can_run_tuned()


def has_avx2_and_bmi2():
    return trellis_can_run_tuned()
