"""Training data from self-play. Shards are worked out from the records alone, so a resumed run can mend them."""

import io
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from trellis.arena.samples import Record, Searched, observations_of, searched_steps
from trellis.base.errors import PositionError, printable
from trellis.base.storage import write_atomically, writing
from trellis.rules.contract import FIRST, Rules
from trellis.rules.position import Position, unwrap
from trellis.rules.traits import is_duel

FORMAT = 1
GAMES_PER_SHARD = 256


class ShardWriter:
    """Shard k holds games 256 k to 256 k + 255. Its name ends in how many it has, which shows one that is behind."""

    def __init__(self, out: Path, start: Position, observed: bool) -> None:
        """If `observed`, the shards hold observations too."""
        self._folder, self._observed = out / "shards", observed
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
            decoded = (msgspec.json.decode(records[number], type=Record) for number in sorted(records))
            games = [(record, list(searched_steps(self._rules, record))) for record in decoded]
        except (KeyError, ZeroDivisionError, msgspec.ValidationError) as error:
            raise PositionError(f"{printable(str(path))}: one of its records is damaged at {error}") from None
        write_atomically(path, _pack(self._rules, games, self._observed))


def _pack(rules: Rules, games: list[tuple[Record, list[Searched]]], observed: bool) -> bytes:
    steps = [step for _, searched in games for step in searched]
    infos = [record.info for record, searched in games for _ in searched]
    lens = rules.lens(1)  # All shards of a folder have the same features, whenever they were written.
    words = np.frombuffer(b"".join(lens.features_of(step.state) for step in steps), np.uint64).astype("<u8")
    arrays: dict[str, Any] = {
        "format": FORMAT,
        "game": rules.name,
        "options": json.dumps(rules.options),
        "action_count": rules.core.action_count,
        "features": words.view(np.uint8).reshape(len(steps), 8 * rules.core.feature_words),
        "stage": np.array([rules.core.stage_of(step.state) for step in steps], np.int16),
        "player": np.array([step.player for step in steps], np.int8),
        "value": np.array([step.values[FIRST] for step in steps], np.float32),
        "result": np.array([step.returns[FIRST] for step in steps], np.float32),
        "number": np.array([info.number for info in infos], np.int64),
        "step": np.array([step.step for step in steps], np.int32),
        "offsets": np.cumsum([0, *(len(step.moves) for step in steps)], dtype=np.int64),
        "moves": np.array([move for step in steps for move in step.moves], np.uint16),
        "shares": np.array([share for step in steps for share in step.shares], np.float32),
    }
    if not is_duel(rules):
        arrays["values"] = np.array([step.values for step in steps], np.float32).reshape(-1, len(rules.players))
        arrays["returns"] = np.array([step.returns for step in steps], np.float32).reshape(-1, len(rules.players))
    if observed:
        arrays["observations"] = observations_of(rules, [step.state for step in steps])
    packed = io.BytesIO()
    np.savez_compressed(packed, **arrays)
    return packed.getvalue()
