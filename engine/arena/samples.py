"""What a record of self-play teaches: each searched position, with what the search and the end of the game said."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from trellis.rules.contract import Rules
from trellis.rules.encoding import encoder_for
from trellis.rules.position import from_document, unwrap


class Samples(NamedTuple):
    """A row for each searched move of one game. Like the planes, the last two begin with the mover, in turn order."""

    observations: NDArray[np.uint8]  # Rows, planes, height, width
    masks: NDArray[np.bool_]  # Rows, actions
    policies: NDArray[np.float32]  # Rows, actions
    values: NDArray[np.float32]  # Rows, players: what the search expected
    returns: NDArray[np.float32]  # Rows, players: how the game ended


class _Note(msgspec.Struct):
    step: int
    value: float
    values: dict[str, float] | None = None
    visits: dict[str, int] = {}
    policy: dict[str, float] = {}


class _Info(msgspec.Struct):
    number: int
    score: float
    end: str
    search: list[_Note]
    returns: dict[str, float] | None = None


class Record(msgspec.Struct):
    moves: list[str]
    info: _Info
    options: Any = None
    setup: Any = None


class Searched(NamedTuple):
    state: bytes
    step: int
    player: int
    moves: list[int]  # All that are legal
    shares: list[float]
    values: list[float]  # By player, as are the returns
    returns: list[float]


def searched_steps(rules: Rules, record: Record) -> Iterator[Searched]:
    info, core = record.info, rules.core
    if info.end == "forfeit":  # Its result says nothing about its positions.
        return
    origin = from_document({"game": rules.name, "options": record.options, "setup": record.setup}, type(rules))
    _, state = unwrap(origin)
    notes, returns = {note.step: note for note in info.search}, _by_player(rules, info.returns, info.score)
    for step, token in enumerate(record.moves):
        legal = rules.legal(state)
        if note := notes.get(step):
            weights: Mapping[str, float] = note.policy or note.visits
            total, values = sum(weights.values()), _by_player(rules, note.values, note.value)
            shares = [weights.get(option, 0) / total for option in legal]
            yield Searched(state, step, core.owner_of(state), list(legal.values()), shares, values, returns)
        state = core.after(state, legal[token])


def samples_of(rules: Rules, record: Mapping[str, Any]) -> Samples:
    steps = list(searched_steps(rules, msgspec.convert(record, Record)))
    masks = np.zeros((len(steps), rules.core.action_count), np.bool_)
    policies = np.zeros(masks.shape, np.float32)
    legal = [row for row, step in enumerate(steps) for _ in step.moves], [move for step in steps for move in step.moves]
    masks[legal], policies[legal] = True, [share for step in steps for share in step.shares]

    def from_the_mover(rows: list[list[float]]) -> NDArray[np.float32]:
        turned = [row[step.player :] + row[: step.player] for row, step in zip(rows, steps, strict=True)]
        return np.array(turned, np.float32).reshape(len(steps), len(rules.players))

    values, returns = from_the_mover([step.values for step in steps]), from_the_mover([step.returns for step in steps])
    return Samples(observations_of(rules, [step.state for step in steps]), masks, policies, values, returns)


def observations_of(rules: Rules, states: list[bytes]) -> NDArray[np.uint8]:
    encoder = encoder_for(rules)
    return np.frombuffer(bytearray().join(map(encoder.observation_of, states)), np.uint8).reshape(-1, *encoder.shape)


def _by_player(rules: Rules, each: dict[str, float] | None, first: float) -> list[float]:
    return [first, 1 - first] if each is None else [each[player] for player in rules.players]
