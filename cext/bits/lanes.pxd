# Eight floats or sixteen short integers at a time, for loops that a compiler cannot be trusted to vectorise.
#
# To Cython a Lanes is a float, so that +, -, * and / work on it, lane by lane. The other operand must be a Lanes or a
# C float; a literal such as 0.5 is a double.

from libc.stdint cimport int16_t, int32_t, uint8_t


cdef enum:
    LANES = 8
    SHORT_LANES = 16


cdef extern from "trellis/cext/bits/lanes.h" nogil:
    ctypedef float Lanes

    Lanes all_lanes "lanes_all"(float value)
    Lanes from_floats "lanes_load"(const float* values)
    Lanes from_ints "lanes_from_ints"(const int32_t* values)
    Lanes from_bytes "lanes_from_bytes"(const uint8_t* values)
    void to_floats "lanes_store"(float* values, Lanes lanes)

    Lanes if_positive "lanes_if_positive"(Lanes test, Lanes then, Lanes otherwise)
    Lanes greater "lanes_max"(Lanes a, Lanes b)
    float total "lanes_sum"(Lanes lanes)
    float greatest "lanes_greatest"(Lanes lanes)
    # The first lane that holds a value, or LANES.
    int find_lane "lanes_find"(Lanes lanes, float value)

    ctypedef int Shorts  # Their sums wrap.

    Shorts from_shorts "shorts_load"(const int16_t* values)
    void to_shorts "shorts_store"(int16_t* values, Shorts lanes)
    Shorts plus_scaled "shorts_add_scaled"(Shorts sums, int16_t scale, Shorts addends)
