import enum
import itertools
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trellis.cext.plugins.digest import Mutable, digest

VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False)
    | st.text(max_size=3)
    | st.binary(max_size=3),
    lambda parts: st.lists(parts, max_size=3).map(tuple) | st.frozensets(parts, max_size=3),
    max_leaves=4,
)


class Pair(NamedTuple):
    left: int
    right: int


@dataclass(frozen=True, slots=True)
class Piece:
    cell: int
    note: str = field(default="", compare=False)


@dataclass
class Loose:
    cell: int


Color = enum.Enum("Color", "RED BLUE")


@given(st.lists(VALUES, max_size=8))
def test_digests_agree_exactly_when_the_values_do(values):
    for one, other in itertools.combinations(values, 2):
        assert (digest(one) == digest(other)) == (one == other)


@pytest.mark.parametrize(
    "equal",
    [(1, True, 1.0, Fraction(1), np.int8(1)), (0.5, Fraction(1, 2)), (Pair(1, 2), (1, 2)), (Piece(1, "a"), Piece(1))],
)
def test_equal_values_of_different_types_share_a_digest(equal):
    assert len(set(map(digest, equal))) == 1


def test_values_that_python_or_a_careless_hash_would_confuse_differ():
    values = [-1, -2, 0, 2**61 - 1, 2**64, -(2**64), 2**63, -(2**63), None, "", b"", (), frozenset(), ((),), ((), ())]
    values += [(0,), (0, 0), "\0", "\0\0", ("a", "b"), ("ab",), ((1,), 2), (1, (2,)), Color.RED, Color.BLUE, Piece(0)]
    values += [frozenset({1, 4}), frozenset({2, 3}), float("inf"), float("-inf")]
    assert len(set(map(digest, values))) == len(values)


def test_bitboards_and_small_tuples_do_not_collide():
    boards = [(1 << a | 1 << b, 1 << c) for a, b in itertools.combinations(range(66), 2) for c in range(66)]
    values = [*boards, *itertools.product(range(-1, 3), repeat=8)]
    assert len(set(map(digest, values))) == len(values)


@pytest.mark.parametrize("value", [[], {}, set(), (1, [2]), Loose(1), Piece([]), object()])
def test_what_can_change_is_refused(value):
    with pytest.raises(Mutable):
        digest(value)
