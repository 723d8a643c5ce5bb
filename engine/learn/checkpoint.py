"""A training run's folder. checkpoint.npz holds the whole run, and the other files are written from it."""

import os
from pathlib import Path

import msgspec
import numpy as np

from trellis.base import document
from trellis.base.errors import PositionError, printable
from trellis.base.fields import Field
from trellis.base.storage import write_atomically
from trellis.learn.model import Model
from trellis.net import npz, weights_file
from trellis.net.correction import Correction
from trellis.net.weights_file import Weights
from trellis.rules.contract import Rules

FORMAT = 2
LOG_FORMAT = 1
CHECKPOINT = "checkpoint.npz"
WEIGHTS = "weights.npz"
LOG = "generations.jsonl"
CURVE = "curve.png"
_SEASONED = 10**7  # Positions


class Generation(msgspec.Struct, frozen=True):
    """One candidate's test against the best net before it. Counts and seconds are since the start of the run."""

    number: int
    seconds: float
    games: int
    positions: int
    value_error: float  # The root mean square, against the samples' targets
    policy_loss: float
    test_games: int
    score: float | None  # None if there was no time for a pair of games
    elo: float  # Over the net that the run began with, along the chain of tests
    kept: bool


class TrainingState(msgspec.Struct):
    """The settings of a run that its net does not show, and how far it has come."""

    seed: int
    depth: int
    format: int = FORMAT
    seconds: float = 0.0
    games: int = 0
    positions: int = 0
    generations: list[Generation] = []
    nodes: int = 0  # Of the search that plays; 0 while the lookahead does
    searched: int = 0  # The positions that a search of this size has played
    tuned_games: int = 0  # The games that had been played when the search was last tuned
    inherited: int = 0  # The positions that the net is taken to have learned from before the run
    corrections: dict[str, Correction] = {}  # Those of the last net that had any

    @property
    def age(self) -> int:
        return self.inherited + self.positions

    @property
    def is_seasoned(self) -> bool:
        """Whether the net knows so much that it is taught more gently, and meets no rivals."""
        return self.age >= _SEASONED

    def best_elo(self) -> float:
        return next((generation.elo for generation in reversed(self.generations) if generation.kept), 0.0)


def require_own(folder: Path) -> None:
    """Refuse a folder in which a run would replace files that are not a run's."""
    taken = [name for name in (WEIGHTS, LOG, CURVE) if os.path.lexists(folder / name)]
    if taken and not os.path.lexists(folder / CHECKPOINT):
        raise PositionError(f"{printable(str(folder))}: holds a {taken[0]} but no {CHECKPOINT}; use another folder")


def save(folder: Path, rules: Rules, state: TrainingState, model: Model, best: Weights) -> None:
    """A checkpoint is the best weights, with the training state and the model as more arrays."""
    extras = {"ledger": np.frombuffer(msgspec.json.encode(state), np.uint8), "memory": model.memory.astype("<f4")}
    if model.table_memory.size:
        extras["table_memory"] = model.table_memory.astype("<f4")
    write_atomically(folder / CHECKPOINT, weights_file.encode(best, rules, **extras))
    write_atomically(folder / WEIGHTS, weights_file.encode(best, rules))
    lines = [{"format": LOG_FORMAT, **msgspec.structs.asdict(generation)} for generation in state.generations]
    write_atomically(folder / LOG, msgspec.json.Encoder().encode_lines(lines))


def load(folder: Path, rules: Rules) -> tuple[TrainingState, Model, Weights] | None:
    path = os.fspath(folder / CHECKPOINT)
    if not os.path.lexists(path):
        return None
    with document.located(path):
        best = weights_file.read(path, rules)
        if best.header.options != rules.changed_options():
            raise PositionError("holds a run with other options")
        with npz.opened(path) as archive:
            state = _read_state(npz.read_array(archive, "ledger", "|u1").data)
            model = Model(rules, best.width, state.seed, like=best)
            for name, memory in (("memory", model.memory), ("table_memory", model.table_memory)):
                if memory.size:
                    stored = npz.read_array(archive, name, "<f4")
                    values = np.frombuffer(stored.data, "<f4")
                    if stored.shape != memory.shape or not np.isfinite(values).all():
                        raise PositionError(f"{name}: damaged")
                    memory[:] = values.reshape(stored.shape)
    return state, model, best


def _read_state(data: bytes) -> TrainingState:
    try:
        Field(msgspec.json.decode(data, type=dict).get("format"), "ledger: format").require_format(FORMAT, FORMAT)
        state = msgspec.json.decode(data, type=TrainingState)
    except msgspec.DecodeError as error:
        raise PositionError(f"ledger: damaged: {error}") from None
    for correction in state.corrections.values():
        weights_file.read_correction(Field(correction._asdict(), "ledger: corrections"))
    return msgspec.structs.replace(state, format=FORMAT)
