"""Compiles a game's planes into the program of an `Encoder`. cext/vector/gather.h says how that runs."""

import struct
from collections.abc import Iterator, Sequence
from functools import lru_cache

from trellis.base.errors import PositionError
from trellis.cext.vector.encoder import MAX_SOURCE_BYTES, Encoder
from trellis.rules.contract import Rules
from trellis.rules.planes import Probe, Reading, planes_of_features

MAX_OBSERVATION_BYTES = 1 << 18
_LANES, _WINDOW = 32, 16
_IDLE = Probe(0, 0, 0, 255)  # Leaves a lane as it is.


@lru_cache(maxsize=16)
def encoder_for(rules: Rules) -> Encoder:
    core = rules.core
    if core.state_size + 8 * core.feature_words > MAX_SOURCE_BYTES // 2:
        raise PositionError(f"{rules.name} has {64 * core.feature_words:,} features, too many for an observation")
    planes = rules.observation_planes() or planes_of_features(core)
    planes.add_seats()
    height, width = len(planes.views[0]), len(planes.views[0][0])
    if (size := len(planes.names) * height * width) > MAX_OBSERVATION_BYTES:
        raise PositionError(
            f"an observation of {rules.name} would have {size:,} bytes, and the limit is {MAX_OBSERVATION_BYTES:,}"
        )
    programs = [
        [_program(list(planes.readings(player, side)), core.state_size) for player in range(core.player_count)]
        for side in range(1 if planes.side_at is None else 2)
    ]
    narrowings = b"".join(struct.pack("4i", *narrowing) for narrowing in planes.narrowings)
    return Encoder(core, planes.names, height, width, programs, narrowings, planes.features, planes.side_at)


def _program(readings: list[Reading], state_size: int) -> bytes:
    """The last block overlaps the one before it, so that nothing is written beyond the end."""
    readings += [(_IDLE,)] * (_LANES - len(readings))
    last = len(readings) - _LANES
    targets = [*range(0, last, _LANES), last]
    return b"".join(b"".join(_gathers(readings[target : target + _LANES], target, state_size)) for target in targets)


def _gathers(block: Sequence[Reading], target: int, state_size: int) -> Iterator[bytes]:
    """Each takes, for every lane, one of the remaining probes that its window of the source reaches."""
    lanes = [sorted(reading, reverse=True) for reading in block]
    while any(lanes):
        source = min((lane[-1].offset for lane in lanes if lane and lane[-1].mask), default=0)
        if source < state_size:  # The window stays inside the state, which may then be read where it lies.
            source = max(min(source, state_size - _WINDOW), 0)
        probes = [lane.pop() if lane and lane[-1].offset < source + _WINDOW else _IDLE for lane in lanes]
        offsets, *rest = zip(*probes, strict=True)
        picks = [max(offset - source, 0) for offset in offsets]
        yield struct.pack("II", source, target) + b"".join(map(bytes, (picks, *rest)))
