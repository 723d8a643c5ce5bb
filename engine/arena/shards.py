"""Training data from self-play. Shards are worked out from the records alone, so a resumed run can mend them."""

import io
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from trellis.base.errors import PositionError, printable
from trellis.base.storage import write_atomically, writing
from trellis.rules.contract import Rules
from trellis.rules.position import Position, from_document, unwrap

FORMAT = 1
GAMES_PER_SHARD = 256


class _Note(msgspec.Struct):
    step: int
    value: float
    visits: dict[str, int]


class _Info(msgspec.Struct):
    number: int
    score: float
    end: str
    search: list[_Note]


class _Record(msgspec.Struct):
    moves: list[str]
    info: _Info
    options: Any = None
    setup: Any = None


class _Sample(NamedTuple):
    features: bytes
    stage: int
    player: int
    value: float
    result: float
    number: int
    step: int
    moves: list[int]
    shares: list[float]


_COLUMNS = {"stage": "i2", "player": "i1", "value": "f4", "result": "f4", "number": "i8", "step": "i4"}


class ShardWriter:
    """Shard k holds games 256 k to 256 k + 255. Its name ends in how many it has, which shows one that is behind."""

    def __init__(self, out: Path, start: Position) -> None:
        self._folder = out / "shards"
        self._rules, _ = unwrap(start)
        self._waiting: defaultdict[int, dict[int, bytes]] = defaultdict(dict)  # Records by shard and number

    def add(self, number: int, record: bytes) -> None:
        shard = number // GAMES_PER_SHARD
        self._waiting[shard][number] = record
        if len(self._waiting[shard]) == GAMES_PER_SHARD:
            self._write(shard)

    def finish(self) -> None:
        """Write the shards that are not full."""
        for shard in list(self._waiting):
            self._write(shard)

    def _write(self, shard: int) -> None:
        records = self._waiting.pop(shard)
        path = self._folder / f"{shard:06}-{len(records)}.npz"
        with writing(path):
            if path.exists():
                return
            self._folder.mkdir(exist_ok=True)
            for stale in self._folder.glob(f"{shard:06}-*.npz"):  # First, so that no game is ever there twice
                stale.unlink()
        try:
            samples = [sample for number in sorted(records) for sample in _samples(self._rules, records[number])]
        except (KeyError, ZeroDivisionError, msgspec.ValidationError) as error:
            raise PositionError(f"{printable(str(path))}: one of its records is damaged at {error}") from None
        write_atomically(path, _pack(self._rules, samples))


def _samples(rules: Rules, line: bytes) -> Iterator[_Sample]:
    record = msgspec.json.decode(line, type=_Record)
    info, core = record.info, rules.core
    if info.end == "forfeit":  # Its result says nothing about its positions.
        return
    origin = from_document({"game": rules.name, "options": record.options, "setup": record.setup}, type(rules))
    _, state = unwrap(origin)
    lens = rules.lens(1)  # All shards of a folder have the same features, whenever they were written.
    notes = {note.step: note for note in info.search}
    for step, token in enumerate(record.moves):
        legal = rules.legal(state)
        if note := notes.get(step):
            total = sum(note.visits.values())
            shares = [note.visits.get(option, 0) / total for option in legal]
            facts = core.stage_of(state), core.turn_of(state), note.value, info.score, info.number, step
            yield _Sample(lens.features_of(state), *facts, list(legal.values()), shares)
        state = core.after(state, legal[token])


def _pack(rules: Rules, samples: list[_Sample]) -> bytes:
    words = np.frombuffer(b"".join(sample.features for sample in samples), np.uint64).astype("<u8")
    arrays: dict[str, Any] = {
        "format": FORMAT,
        "game": rules.name,
        "options": json.dumps(rules.options),
        "action_count": rules.core.action_count,
        "features": words.view(np.uint8).reshape(len(samples), 8 * rules.core.feature_words),
        **{name: np.array([getattr(sample, name) for sample in samples], kind) for name, kind in _COLUMNS.items()},
        "offsets": np.cumsum([0, *(len(sample.moves) for sample in samples)], dtype=np.int64),
        "moves": np.array([move for sample in samples for move in sample.moves], np.uint16),
        "shares": np.array([share for sample in samples for share in sample.shares], np.float32),
    }
    packed = io.BytesIO()
    np.savez_compressed(packed, **arrays)
    return packed.getvalue()
