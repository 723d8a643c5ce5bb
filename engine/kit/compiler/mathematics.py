"""Functions of floats. C's library is the one that Python uses, and what Python refuses fails here too."""

import math
from collections.abc import Callable

from trellis.kit.compiler.flow import Flow
from trellis.kit.compiler.values import FLOAT, INT, Value, kind_of

OVERFLOW = OverflowError("the number needs more than 64 bits")
_DOMAIN = ValueError("math domain error")
_RANGE = OverflowError("math range error")
# Each with the arguments that it refuses
_FUNCTIONS = {"sqrt": "{} < 0", "log": "{} <= 0", "log2": "{} <= 0", "log10": "{} <= 0", "log1p": "{} <= -1"}
_FUNCTIONS |= {
    "exp": "",
    "tanh": "",
    "atan": "",
    "fabs": "",
    "sin": "__builtin_isinf({})",
    "cos": "__builtin_isinf({})",
}


def whole(flow: Flow, value: Value, rounding: str) -> Value:
    """A number, rounded by a function of C's."""
    if kind_of(value) != FLOAT:
        return value if kind_of(value) == INT else flow.keep(INT, flow.code(value, INT, "what is rounded"))
    code = flow.code(value, FLOAT)
    flow.fail_if(f"!({code} > -0x1p63 && {code} < 0x1p63)", OVERFLOW)
    return flow.keep(INT, f"(int64_t)__builtin_{rounding}({code})")


def power(flow: Flow, base: Value, exponent: Value) -> Value:
    a, b = flow.code(base, FLOAT, "the base"), flow.code(exponent, FLOAT, "the exponent")
    answer, are_finite = (
        flow.keep(FLOAT, f"__builtin_pow({a}, {b})"),
        f"__builtin_isfinite({a}) && __builtin_isfinite({b})",
    )
    flow.fail_if(f"{a} == 0 && {b} < 0 && {are_finite}", ZeroDivisionError("0 cannot be raised to a negative power"))
    flow.fail_if(f"__builtin_isnan({answer.code}) && {are_finite}", ValueError("a negative number has no real root"))
    flow.fail_if(f"__builtin_isinf({answer.code}) && {are_finite}", _RANGE)
    return answer


def _function(name: str) -> Callable[[Flow, Value], Value]:
    def translation(flow: Flow, value: Value) -> Value:
        code = flow.code(value, FLOAT, f"the argument of {name}()")
        if _FUNCTIONS[name]:
            flow.fail_if(_FUNCTIONS[name].format(code), _DOMAIN)
        answer = flow.keep(FLOAT, f"__builtin_{name}({code})")
        if name == "exp":
            flow.fail_if(f"__builtin_isinf({answer.code}) && !__builtin_isinf({code})", _RANGE)
        return answer

    return translation


def _rounding(name: str) -> Callable[[Flow, Value], Value]:
    return lambda flow, value: whole(flow, value, name)


TRANSLATIONS: dict[object, Callable[..., Value]] = {
    **{getattr(math, name): _function(name) for name in _FUNCTIONS},
    **{getattr(math, name): _rounding(name) for name in ("floor", "ceil", "trunc")},
    round: _rounding("rint"),
    math.pow: power,
}
