/* Preloaded into the process whose instructions are counted. */

#include <time.h>
#include <valgrind/callgrind.h>

/* The searches size their batches by the clock. This one moves by the same small step at every reading. */
int clock_gettime(clockid_t clock, struct timespec *time)
{
    static long long nanoseconds = 1000000000;
    nanoseconds += 100;
    time->tv_sec = nanoseconds / 1000000000;
    time->tv_nsec = nanoseconds % 1000000000;
    return 0;
}

void begin_count(void)
{
    CALLGRIND_START_INSTRUMENTATION;
    CALLGRIND_ZERO_STATS;
}

void end_count(const char *name)
{
    CALLGRIND_DUMP_STATS_AT(name);
}
