"""Reads the games in the folders of `trellis selfplay` as samples."""

import logging
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec

from trellis.arena.folder import read_games, read_manifest
from trellis.base.errors import PositionError, printable, quote
from trellis.learn.samples import Step, pack
from trellis.rules.contract import Rules, is_for_points
from trellis.rules.position import from_document, unwrap
from trellis.rules.traits import is_duel

MAX_BYTES = 256 * 2**20  # Of samples

Number = Annotated[float, msgspec.Meta(ge=-1e12, le=1e12)]
Weight = Annotated[float, msgspec.Meta(ge=0, le=1e30)]


class _Note(msgspec.Struct):
    step: int
    value: Number
    visits: dict[str, Weight] = {}
    policy: dict[str, Weight] = {}  # In their place, after Gumbel selection
    values: dict[str, Number] = {}  # By player, unless the game is a duel


class _Info(msgspec.Struct):
    end: str
    search: list[_Note]


class _Record(msgspec.Struct):
    game: str
    moves: list[str]
    info: _Info
    options: Any = None
    setup: Any = None


class _Full(Exception):
    """There are enough samples."""


def read_samples(folders: Sequence[Path], rules: Rules) -> bytes:
    samples, rng = bytearray(), random.Random(0)

    def take(line: bytes) -> None:
        if len(samples) > MAX_BYTES:
            raise _Full
        samples.extend(_samples_of(line, rules, rng))

    for folder in folders:
        if (kind := read_manifest(folder).get("kind")) != "selfplay":
            raise PositionError(f"{printable(str(folder))}: holds a run of the kind {quote(kind)}, not of selfplay")
    try:
        for folder in folders:
            read_games(folder, take)
    except _Full:
        logging.getLogger("trellis").warning("only the first %d MB of samples are learned", MAX_BYTES // 2**20)
    return bytes(samples)


def _samples_of(line: bytes, rules: Rules, rng: random.Random) -> bytes:
    try:
        record = msgspec.json.decode(line, type=_Record)
    except (ValueError, RecursionError) as error:
        raise PositionError(f"not a record of self-play: {printable(str(error))}") from None
    if record.game != rules.name:
        raise PositionError(f"a game of {quote(record.game)}, not of {quote(rules.name)}")
    theirs, state = unwrap(
        from_document({"game": rules.name, "options": record.options, "setup": record.setup}, type(rules))
    )
    if theirs != rules:
        raise PositionError("a game with other options than those to be learned")
    if record.info.end == "forfeit":  # Its result says nothing about its positions.
        return b""
    notes, steps = {note.step: note for note in record.info.search}, []
    for index, token in enumerate(record.moves):
        legal, note = rules.legal(state), notes.get(index)
        weights = (note.visits or note.policy) if note else {}
        if illegal := [one for one in (token, *weights) if one not in legal]:
            raise PositionError(f"step {index + 1}: {quote(illegal[0])} is not legal")
        visits = {legal[one]: weight for one, weight in weights.items()}
        values = _values(note, rules) if note else None
        if values and not is_for_points(rules) and not 0 <= min(values) <= max(values) <= 1:
            raise PositionError(f"step {index + 1}: a value is not from 0 to 1")
        steps.append(Step(state, legal[token], values, visits))
        state = rules.core.after(state, legal[token])
    return pack(rules.core, steps, rules.core.returns_of(state), rng)


def _values(note: _Note, rules: Rules) -> list[float] | None:
    if is_duel(rules):
        return [note.value, 1 - note.value]
    return [note.values[player] for player in rules.players] if note.values.keys() == set(rules.players) else None
