"""Reads an agent's spec: its kind, its name, its own limits, and what is left for its kind to read."""

import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from trellis.agents.agent import NO_LIMITS, Limits
from trellis.base.errors import quote
from trellis.base.fields import Field, plain
from trellis.base.spec import LIMITS, read_pairs, read_settings, split_spec
from trellis.search.settings import KINDS as SEARCHES
from trellis.search.settings import read_spec as read_search

if TYPE_CHECKING:
    from trellis.plugins.program import Program

PROTOCOLS = ("ugi", "uci", "gtp")
KINDS = ("random", "greedy", *SEARCHES, "python", *PROTOCOLS, "openspiel")
MAX_NAME = 100

# The settings that are read here, by kind. `name` is for all.
_OWN: dict[str, Iterable[str]] = {
    **dict.fromkeys(("python", *PROTOCOLS), LIMITS),
    **dict.fromkeys(SEARCHES, ("weights", "evaluator")),
}
_OPTION = re.compile(r"\s*option\.([^=]+)=(.*)", re.IGNORECASE)
_PYTHON_TARGET = re.compile(r"(.+?:\s*\w+\s*),(.*)")  # And its settings. A file's name may hold commas.


class AgentSpec(NamedTuple):
    text: str  # As it was given
    name: str
    kind: str
    rest: str  # What follows the colon, without the settings below
    limits: Limits  # Of a `python` agent or a program
    options: tuple[tuple[str, str], ...]  # A program's options, or a `python` agent's settings
    weights: str | None  # Of a search
    folder: str  # Where relative paths start, wherever a worker was started
    program: "Program | None" = None  # This and the next are what `pinned` adds for a run.
    weights_digest: str | None = None
    evaluator: str | Callable[..., Any] | None = None  # Of a search: its name in the spec, or a caller's function

    @property
    def sets_own_time(self) -> bool:
        """Whether an option replaces every limit."""
        return self.kind == "gtp" and "time_settings" in dict(self.options)

    def caveat(self, of_run: Limits) -> str | None:
        """A warning, if the agent's protocol cannot carry its limits as they are."""
        limits, name = of_run if self.limits == NO_LIMITS else self.limits, quote(self.name)
        given = [limit for limit in LIMITS if getattr(limits, limit)]
        if self.kind == "ugi" and len(given) > 1:
            return f"UGI allows one kind of limit, so {name} gets only that of {given[0]}"
        if self.kind == "gtp" and not self.sets_own_time:
            if limits.nodes or limits.depth:
                return f"GTP has no limit of nodes or depth, so {name} gets none; set its level in its command"
            if limits.time and limits.time % 1:
                return f"GTP counts whole seconds, so {name} gets {math.ceil(limits.time)} s for a move"
        return None


def read_spec(spec: Field, folder: str = "") -> AgentSpec:
    kind, rest = split_spec(spec)
    kind = Field(kind, spec.path).choice(KINDS, kind="agent")
    if not rest.isprintable():
        spec.fail(f"{quote(rest)} holds a character that cannot be printed")
    known = ("name", *_OWN.get(kind, ()))
    own, options, others = [], [], []
    for part in rest.split(","):
        if "=" in part and plain(part.partition("=")[0]) in known:
            own.append(part)
        elif kind in PROTOCOLS and (option := _OPTION.fullmatch(part)):
            options.append((option[1].strip(), option[2].strip()))
        else:
            others.append(part)
    settings = read_settings(Field(",".join(own), spec.path), ("name", "weights", "evaluator", *LIMITS))
    rest = ",".join(others).strip()
    if kind in ("random", "greedy"):
        read_settings(Field(rest, spec.path), known)
    elif kind == "python" and (target := _PYTHON_TARGET.fullmatch(rest)):
        # Unlike our own settings these keep their case, since they name Python parameters.
        keywords = read_pairs(filter(str.strip, target[2].split(",")), spec, _parameter)
        rest, options = target[1], list(keywords.items())

    name = settings["name"]
    if not name.missing and len(name.text()) > MAX_NAME:
        name.fail(f"longer than the limit of {MAX_NAME} characters")
    text, folder = spec.text().strip(), str(Path(folder).absolute())
    weights = None if settings["weights"].missing else settings["weights"].text()
    if weights is not None:
        weights = os.path.expanduser(weights)  # noqa: PTH111 - Path's can raise
        weights = "none" if plain(weights) == "none" else str(Path(folder, weights))
    limits = read_limits(settings)
    evaluator = None if settings["evaluator"].missing else settings["evaluator"].text()
    shown = text if name.missing else name.text()
    return AgentSpec(text, shown, kind, rest, limits, tuple(options), weights, folder, evaluator=evaluator)


def search_settings(spec: AgentSpec) -> dict[str, Any]:
    """What the spec of one of Trellis's searches says, but for its weights and evaluator."""
    return read_search(Field(f"{spec.kind}:{spec.rest}", "agent")).settings


def search_limits(spec: AgentSpec, of_run: Limits) -> Limits:
    settings = search_settings(spec)
    own = Limits(settings.get("time"), settings.get("nodes"), settings.get("depth"))
    return of_run if own == NO_LIMITS else own


GUIDABLE = "an mcts agent that is not plain and has no weights or evaluator"


def takes_an_evaluator(spec: AgentSpec) -> bool:
    is_free = spec.kind in ("mcts", "auto") and spec.weights is None and spec.evaluator is None
    return is_free and not search_settings(spec).get("plain")


def read_limits(given: Mapping[str, Field]) -> Limits:
    return Limits(*(limit.read(given[name]) for name, limit in LIMITS.items()))


def _parameter(name: str) -> str:
    return name.strip() if name.strip().isidentifier() else ""
