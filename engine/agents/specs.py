"""Reads an agent's spec: its kind, its name, its own limits, and what is left for its kind to read."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from trellis.agents.agent import Limits
from trellis.base.errors import quote
from trellis.base.fields import Field, plain
from trellis.base.spec import LIMITS, read_pairs, read_settings, split_spec
from trellis.search.settings import KINDS as SEARCHES

if TYPE_CHECKING:
    from trellis.plugins.program import Program

KINDS = ("random", "greedy", *SEARCHES, "python", "ugi", "openspiel")
MAX_NAME = 100

# The settings that are read here, by kind. `name` is for all.
_OWN: dict[str, Iterable[str]] = {"python": LIMITS, "ugi": LIMITS, **dict.fromkeys(SEARCHES, ("weights",))}
_UGI_OPTION = re.compile(r"\s*option\.([^=]+)=(.*)", re.IGNORECASE)
_PYTHON_TARGET = re.compile(r"(.+?:\s*\w+\s*),(.*)")  # And its settings. A file's name may hold commas.


class AgentSpec(NamedTuple):
    text: str  # As it was given
    name: str
    kind: str
    rest: str  # What follows the colon, without the settings below
    limits: Limits  # Of a `python` or `ugi` agent
    options: tuple[tuple[str, str], ...]  # A `ugi` agent's options, or a `python` agent's settings
    weights: str | None  # Of a search
    folder: str  # Where relative paths start, wherever a worker was started
    program: "Program | None" = None  # This and the next are what `pinned` adds for a run.
    weights_digest: str | None = None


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
        elif kind == "ugi" and (option := _UGI_OPTION.fullmatch(part)):
            options.append((option[1].strip(), option[2].strip()))
        else:
            others.append(part)
    settings = read_settings(Field(",".join(own), spec.path), ("name", "weights", *LIMITS))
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
    return AgentSpec(text, text if name.missing else name.text(), kind, rest, limits, tuple(options), weights, folder)


def read_limits(given: Mapping[str, Field]) -> Limits:
    return Limits(*(limit.read(given[name]) for name, limit in LIMITS.items()))


def _parameter(name: str) -> str:
    return name.strip() if name.strip().isidentifier() else ""
