# Four floats that are worked on at once. To Cython, Lanes is one float, so that +, - and * work between two of them.

cdef extern from "trellis/cext/exact/lanes.h" nogil:
    ctypedef float Lanes

    Lanes every "lanes_all"(float number)
    Lanes counting "lanes_counting"()  # 0, 1, 2, 3
    float lane_of "lanes_one"(Lanes lanes, int lane)
    Lanes load "lanes_load"(const float* numbers)
    void store "lanes_store"(float* numbers, Lanes lanes)

    Lanes if_less "lanes_if_less"(Lanes a, Lanes b, Lanes then, Lanes otherwise)
    Lanes least "lanes_least"(Lanes a, Lanes b)
    Lanes most "lanes_most"(Lanes a, Lanes b)
    Lanes gap "lanes_gap"(Lanes a, Lanes b)  # The absolute difference


cdef enum:
    LANES = 4
