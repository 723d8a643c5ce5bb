"""Keeps an agent the same for a whole run, in every process, whatever happens to its files meanwhile."""

import hashlib
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path
from typing import TYPE_CHECKING

from trellis.agents.specs import AgentSpec
from trellis.base.errors import PositionError, printable

if TYPE_CHECKING:
    from trellis.plugins.program import Program


def pinned(spec: AgentSpec) -> AgentSpec:
    """The spec with its Python source, or the digest of its weights. Files that only workers have are left to them."""
    if spec.kind == "python":
        return spec._replace(program=_read_program(spec.rest, spec.folder))
    if isinstance(spec.evaluator, str):
        return spec._replace(program=_read_program(spec.evaluator, spec.folder))
    return spec._replace(weights_digest=_digest(spec.weights)) if spec.weights not in (None, "none") else spec


def require_same_weights(spec: AgentSpec) -> None:
    if spec.weights_digest and _digest(spec.weights) not in (None, spec.weights_digest):
        raise PositionError(f"{printable(str(spec.weights))}: not the weights that the run began with")


def _read_program(target: str, start: str) -> "Program | None":
    from trellis.plugins.program import Source, gather

    source, folder = target.rpartition(":")[0].strip(), Path(start)
    with suppress(OSError, SyntaxError, ValueError, RuntimeError):  # The agent's process will say what is wrong.
        if source.endswith(".py"):
            file = folder / Path(source).expanduser()
            return gather(Source("", str(file), decode_source(file.read_bytes()))) if file.is_file() else None
        top = folder / source.partition(".")[0]
        if all(map(str.isidentifier, source.split("."))) and (top.is_dir() or top.with_suffix(".py").is_file()):
            return gather(Source("", str(folder / "__main__.py"), f"import {source}"))
    return None


def _digest(path: str | None) -> str | None:
    with suppress(OSError, ValueError):
        if path and Path(path).is_file():
            with Path(path).open("rb") as file:
                return hashlib.file_digest(file, "blake2b").hexdigest()
    return None
