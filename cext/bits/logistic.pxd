# The logistic function, which turns a logit into an expected score. Its exponential is as precise as its argument.

from cython cimport floating
from libc.math cimport exp, expf


cdef inline double sigmoid(floating logit) noexcept nogil:
    if floating is float:
        return 1 / (1 + expf(-logit))
    else:
        return 1 / (1 + exp(-logit))
