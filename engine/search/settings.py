"""The settings of an engine: what a spec such as `mcts:time=0.1,exploration=1` may say, and the defaults."""

import math
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from trellis.base.fields import Field
from trellis.base.options import Option
from trellis.base.spec import LIMITS, read_settings, split_spec
from trellis.rules.traits import DUELS, OPEN_GAMES

KINDS = ("auto", "mcts", "alphabeta")
ACCEPTED = {"mcts": OPEN_GAMES, "alphabeta": DUELS, "solve": OPEN_GAMES}  # The traits of the games that each can search
DEFAULT_MEMORY = 256
_EXPLORATION_WITHOUT_HINTS = 0.2  # What is learned about moves does most of the exploring.


RESOURCES = {
    "threads": Option(1, "threads that search", low=1, high=256),
    "memory": Option(DEFAULT_MEMORY, "megabytes", low=1, high=2**20),
    "table": Option(False, "use a game's exact table; on for `auto` unless said otherwise"),
}
TUNABLES = {
    "auto": {},
    "mcts": {
        "plain": Option(False, "textbook UCT, to which nothing below applies"),
        "batch": Option(16, "the most leaves that one search gives an `evaluator` at a time", low=1, high=4096),
        "proof": Option(0.05, "the share of the limits that first goes to looking for a forced result", low=0, high=1),
        "exploration": Option(0.7, "the weight of the priors in PUCT", low=0.001, high=100),
        "widening": Option(0.05, "how far below the best a move outside the tree is taken to be", low=0, high=1),
        "temperature": Option(1.2, "of the softmax over the priors", low=0.05, high=100),
        "minimax": Option(0.3, "the weight of the evaluations' minimax against their mean", low=0, high=0.95),
        "playout": Option(0.0, "a guided playout's weight against the evaluation; 1 without one", low=0, high=1),
        "graph": Option(False, "lines that reach one position in as many steps share its node; on with an evaluation"),
        "rave": Option(2.0, "without hints: the weight of what is learned about moves", low=0, high=1000),
        "draws": Option(2, "and a playout makes the best of so many random moves", low=1, high=16),
    },
    "alphabeta": {
        "selective": Option(True, "0 gives plain expectiminimax's value, and switches off the rest"),
        "proof": Option(0.0, "as in MCTS", low=0, high=1),
        "reduction": Option(0.5, "a late move loses this times ln(depth) * ln(its place) steps", low=0, high=10),
        "prior_reduction": Option(0.3, "and this many for each logit of its prior below the best", low=0, high=10),
        "futility": Option(0.5, "the most logits that a step near the horizon is taken to change", low=0, high=100),
        "width": Option(2.0, "at most this times (2 + depth * depth) moves are searched", low=0.1, high=1000),
        "history": Option(1.0, "the weight of history and killers against the priors in ordering", low=0, high=100),
        "continuation": Option(1.0, "the same for a move's history after each of the last two steps", low=0, high=100),
        "internal_reduction": Option(True, "a position without a move in the table is searched a step less deeply"),
        "aspiration": Option(0.25, "a top move's score is first sought within so many logits", low=0, high=100),
        "probcut": Option(0.0, "if not 0: a shallow search so many logits off the window cuts", low=0, high=100),
        "probcut_depth": Option(4, "the least depth at which that is tried", low=4, high=100),
        "forcing": Option(2.0, "without terms: the weight of being forcing in ordering", low=0, high=100),
        "threats": Option(False, "a step costs no depth for a player who is threatened with a win in one"),
        "checks": Option(True, "a player in check gets a step more, and must evade beyond the horizon too"),
        "quiescence": Option(4, "forcing steps searched beyond the horizon", low=0, high=20),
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


def read_limit(name: str, value: object) -> Any:
    """A limit that a caller gives, or None. Unlike a spec, a caller may give endless time."""
    endless = name == "time" and isinstance(value, float) and value == math.inf
    return math.inf if endless else LIMITS[name].read(Field(value, name))


def as_learned(spec: Spec, learned: Mapping[str, str]) -> Spec:
    """A spec with the engine and the settings that a net's weights hold, as far as it leaves them open."""
    place = "weights: header: tuning"
    if spec.kind == "auto" and "auto" in learned:
        spec = Spec(Field(learned["auto"], f"{place}.auto").choice(KINDS[1:]), {"table": True} | spec.settings)
    if spec.kind == "auto" or spec.kind not in learned:
        return spec
    known = TUNABLES[spec.kind]
    fields = read_settings(Field(learned[spec.kind], f"{place}.{spec.kind}"), [*known])
    settings = {name: known[name].read(field) for name, field in fields.items() if not field.missing}
    return Spec(spec.kind, settings | spec.settings)


def for_game(spec: Spec, tuning: Mapping[str, str], evaluates: bool, learns: bool = False) -> Spec:
    """The search that runs, with all its settings: the spec's first, then the game's, then the defaults."""
    kind, chosen = read_spec(Field(tuning.get("auto", "mcts"))) if spec.kind == "auto" else (spec.kind, {})
    settings: dict[str, Any] = {name: setting.default for name, setting in (TUNABLES[kind] | RESOURCES).items()}
    settings["table"] = spec.kind == "auto"
    if kind == "mcts":
        settings["graph"] = evaluates
    if kind == "mcts" and learns:
        settings["exploration"] = _EXPLORATION_WITHOUT_HINTS
    settings |= read_spec(Field(f"{kind}:{tuning.get(kind, '')}")).settings | chosen | spec.settings
    if kind == "mcts" and (settings["playout"] == 1 or not evaluates):
        settings |= {"playout": 1, "minimax": 0}
    if kind == "mcts" and not learns:
        settings["rave"] = 0
    if settings.get("plain"):
        settings |= {"threads": 1, "proof": 0}
    if not settings.get("selective", True):
        settings["proof"] = 0
    return Spec(kind, settings)
