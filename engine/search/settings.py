"""The settings of an engine: what a spec such as `mcts:time=0.1,exploration=1` may say, and the defaults."""

import math
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from trellis.fields import Field
from trellis.spec import read_settings, split_spec

KINDS = ("auto", "mcts", "alphabeta")
DEFAULT_MEMORY = 256


class Setting(NamedTuple):
    default: float | None
    low: float
    high: float
    whole: bool = False

    def read(self, field: Field) -> float:
        if (self.low, self.high, self.whole) == (0, 1, True):
            return field.flag(False)
        if self is LIMITS["time"] and isinstance(field.value, float) and field.value == math.inf:
            return math.inf
        return field.integer(int(self.low), int(self.high)) if self.whole else field.number(self.low, self.high)


LIMITS = {
    "time": Setting(None, 1e-6, 1e9),  # Seconds
    "nodes": Setting(None, 1, 10**15, whole=True),
    "depth": Setting(None, 1, 100, whole=True),  # Steps
}
RESOURCES = {
    "threads": Setting(None, 1, 256, whole=True),
    "memory": Setting(None, 1, 2**20, whole=True),  # Megabytes
    "table": Setting(None, 0, 1, whole=True),  # Use a game's exact table. On for `auto` only, unless said otherwise.
}
TUNABLES = {
    "auto": {},
    "mcts": {
        "plain": Setting(0, 0, 1, whole=True),  # Textbook UCT, to which nothing below applies
        "proof": Setting(0.05, 0, 1),  # The share of the limits that first goes to looking for a forced result
        "exploration": Setting(0.7, 0.001, 100),  # The weight of the priors in PUCT
        "widening": Setting(0.05, 0, 1),  # How far below the best a move without a place in the tree is taken to be
        "temperature": Setting(1.2, 0.05, 100),  # Of the softmax over the priors
        "minimax": Setting(0.3, 0, 0.95),  # The weight of the evaluations' minimax against the simulations' mean
        "playout": Setting(0, 0, 1),  # The weight of a guided playout against the evaluation; 1 if there is none
    },
    "alphabeta": {
        "selective": Setting(1, 0, 1, whole=True),  # 0 gives plain expectiminimax's value, and switches off the rest.
        "proof": Setting(0, 0, 1),
        "reduction": Setting(0.5, 0, 10),  # A late move loses this times ln(depth) * ln(its place) steps of depth,
        "prior_reduction": Setting(0.3, 0, 10),  # and this many for each logit that its prior lies below the best.
        "futility": Setting(0.5, 0, 100),  # The most logits that a step near the horizon is taken to change
        "width": Setting(2, 0.1, 1000),  # At most this times (2 + depth * depth) moves of a node are searched.
        "history": Setting(1, 0, 100),  # The weight of history and killers against the priors, in ordering moves
        "quiescence": Setting(4, 0, 20, whole=True),  # Forcing steps searched beyond the horizon
    },
}


class Spec(NamedTuple):
    kind: str
    settings: dict[str, Any]  # Only those that were given


def read_spec(spec: Field, **overrides: object) -> Spec:
    """The engine that a spec describes. Overrides that are not None replace what it says."""
    name, text = split_spec(spec)
    kind = Field(name, spec.path).choice(KINDS, kind="engine")
    known = LIMITS | RESOURCES | TUNABLES[kind]
    fields = read_settings(Field(text, spec.path), [*known, "weights"])
    fields |= {name: Field(value, name) for name, value in overrides.items() if value is not None}
    weights = fields.pop("weights")
    settings: dict[str, Any] = {name: known[name].read(field) for name, field in fields.items() if not field.missing}
    if not weights.missing:
        settings["weights"] = weights.value if isinstance(weights.value, os.PathLike) else weights.text()
    return Spec(kind, settings)


def for_game(spec: Spec, tuning: Mapping[str, str], evaluates: bool) -> Spec:
    """The search that runs, with all its settings: the spec's first, then the game's, then the defaults."""
    kind, chosen = read_spec(Field(tuning.get("auto", "mcts"))) if spec.kind == "auto" else (spec.kind, {})
    settings: dict[str, Any] = {name: setting.default for name, setting in TUNABLES[kind].items()}
    settings |= {"threads": 1, "memory": DEFAULT_MEMORY, "table": spec.kind == "auto"}
    settings |= read_spec(Field(f"{kind}:{tuning.get(kind, '')}")).settings | chosen | spec.settings
    if kind == "mcts" and (settings["playout"] == 1 or not evaluates):
        settings |= {"playout": 1, "minimax": 0}
    if settings.get("plain"):
        settings |= {"threads": 1, "proof": 0}
    if not settings.get("selective", True):
        settings["proof"] = 0
    return Spec(kind, settings)
