"""Replays tokens. The web board walks the same game again for each view, so every step read is remembered."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from trellis.rules.contract import Rules
from trellis.rules.position import Position, unwrap
from trellis.rules.record import read_step


class Played(NamedTuple):
    state: bytes  # Before the step
    token: str
    move: int


def trail(position: Position, tokens: Iterable[str]) -> Iterator[Played]:
    """Each of some steps played in a row from a position."""
    rules, state = unwrap(position)
    for token in tokens:
        proper, move = _read(rules, state, token)
        if move is not None:
            yield Played(state, proper, move)
            state = rules.core.after(state, move)


@lru_cache(maxsize=4096)
def _read(rules: Rules, state: bytes, token: str) -> tuple[str, int | None]:
    return read_step(rules, state, token)
