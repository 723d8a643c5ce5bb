"""Training, as the library offers it."""

import math
import os
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from trellis.base import document
from trellis.base.errors import PositionError, printable, quote
from trellis.base.fields import Field
from trellis.base.locks import claimed
from trellis.cext.net import network
from trellis.learn import checkpoint
from trellis.learn.checkpoint import Generation, TrainingState
from trellis.learn.model import Model
from trellis.learn.selfplay import DEFAULT_DEPTH, MAX_DEPTH
from trellis.learn.stored import read_samples
from trellis.learn.trainer import Budget, Trainer, TrainingProgress
from trellis.net import weights_file
from trellis.net.correction import Correction
from trellis.net.weights_file import Weights
from trellis.rules import sources
from trellis.rules.contract import Rules
from trellis.rules.position import Position, unwrap
from trellis.rules.traits import OPEN_GAMES, require
from trellis.workers.opening import open_executor

DEFAULT_MINUTES = 10.0
_FEWEST_NODES = 16
_INHERITED = 2 * 10**7  # Given weights are taken to have learned from so many positions.


class Training(NamedTuple):
    """What all starts of a run have come to."""

    game: str
    weights: str  # The file of the best net
    finished: bool  # False if it was stopped before its budget was spent
    seconds: float
    games: int
    positions: int
    elo: float  # Of the best net over the untrained one
    generations: tuple[Generation, ...]
    corrections: dict[str, Correction]
    also: list[dict[str, Any]]  # The other options that the weights cover

    def to_dict(self) -> dict[str, Any]:
        generations = [msgspec.structs.asdict(each) for each in self.generations]
        corrections = {engine: each._asdict() for engine, each in self.corrections.items()}
        return self._asdict() | {"generations": generations, "corrections": corrections}


def train(
    game: str | os.PathLike[str] | Position,
    *,
    out: str | os.PathLike[str],
    minutes: float | None = None,
    games: int | None = None,
    width: int | None = None,
    depth: int | None = None,
    seed: int | None = None,
    also: Sequence[Mapping[str, Any]] = (),
    workers: int | None = None,
    cluster: str | None = None,
    data: Sequence[str | os.PathLike[str]] = (),
    weights: str | os.PathLike[str] | None = None,
    nodes: int | None = None,
    command: str | None = None,
    stop: threading.Event | None = None,
    progress: Callable[[TrainingProgress], object] | None = None,
) -> Training:
    """Learn a game by self-play, or resume doing so, in the folder `out`.

    The keywords are the flags of `trellis train`; None stands for a flag's default. `command` is kept in the weights
    as their origin. Setting `stop` saves the run and returns.
    """
    start = sources.open_game(game)
    rules, _ = unwrap(start)
    require(rules, "training", OPEN_GAMES)
    weights_file.require_features(rules)
    if start.result is not None:
        raise PositionError("game: the game is already over in this position")
    budget = Budget(
        60 * Field(minutes, "minutes").number(0.001, 10**6, default=DEFAULT_MINUTES if games is None else math.inf),
        math.inf if games is None else Field(games, "games").integer(1, 10**12),
    )
    variants = [_variant(start, changes.value) for changes in Field(also, "also").items(100)]
    folder = _path(Field(out, "out"))
    first = None if weights is None else _path(Field(weights, "weights"))
    asked = _read_settings(Field(width, "width"), Field(depth, "depth"), Field(seed, "seed"))
    least_nodes = Field(nodes, "nodes").integer(_FEWEST_NODES, 10**7, default=0)
    keywords = f"{minutes=}, {games=}, {width=}, {depth=}, {seed=}, {nodes=}, {weights=}, {data=}"
    origin = command or f"trellis.train({rules.name!r}, {keywords})"
    stop = stop or threading.Event()

    checkpoint.require_own(folder)
    stored = read_samples([_path(one) for one in Field(data, "data").items(1000)], rules)
    with open_executor(workers, cluster) as executor, claimed(folder):
        began = time.monotonic()
        resumed = _resume(folder, rules, origin, asked, first)
        resumed[0].nodes = max(resumed[0].nodes, least_nodes)
        trainer = Trainer(start, folder, budget, resumed, executor, stop, progress or (lambda _: None), began)
        trainer.run(variants, stored)
    state, header = trainer.state, trainer.best.header
    return Training(
        game=rules.name,
        weights=str(folder / checkpoint.WEIGHTS),
        finished=not stop.is_set(),
        seconds=round(state.seconds, 2),
        games=state.games,
        positions=state.positions,
        elo=state.best_elo(),
        generations=tuple(state.generations),
        corrections=header.corrections,
        also=header.also,
    )


def _resume(
    folder: Path, rules: Rules, command: str, asked: dict[str, int], first: Path | None
) -> tuple[TrainingState, Model, Weights]:
    """The run in a folder, or a new one, which may begin with the weights in `first`."""
    stored = checkpoint.load(folder, rules)
    if stored is None:
        state = TrainingState(seed=asked.get("seed", 0), depth=asked.get("depth", DEFAULT_DEPTH))
        if first is None:
            model = Model(rules, asked.get("width", network.WIDTHS[0]), state.seed)
            return state, model, model.weights(weights_file.new_header(rules, command))
        state.inherited = _INHERITED
        stored = state, *_begun_with(first, rules, asked.get("width"))
    state, model, best = stored
    for name, kept in (("width", model.width), ("depth", state.depth), ("seed", state.seed)):
        if asked.get(name, kept) != kept:
            raise PositionError(f"{printable(str(folder))}: holds a run whose {name} is {kept}, not {asked[name]}")
    commands = best.header.command.split("\n")
    if commands[-1] != command:
        best = best._replace(header=best.header._replace(command="\n".join([*commands, command])))
    return state, model, best


def _begun_with(path: Path, rules: Rules, width: int | None) -> tuple[Model, Weights]:
    with document.located(str(path)):
        weights = weights_file.read(str(path), rules)
        if weights.header.options != rules.changed_options():
            raise PositionError("made for other options, though it covers these")
        if width and width < weights.width:
            raise PositionError(f"its width is {weights.width}, and a net cannot be narrowed to {width}")
    model = Model(rules, width or weights.width, 0, like=weights)
    model.take(weights)
    return model, model.weights(weights.header)


def _read_settings(width: Field, depth: Field, seed: Field) -> dict[str, int]:
    """Those that were given."""
    ranges = ((width, network.WIDTHS[0], network.WIDTHS[-1]), (depth, 1, MAX_DEPTH), (seed, 0, 2**64 - 1))
    given = {field.path: field.integer(low, high) for field, low, high in ranges if not field.missing}
    if "width" in given and given["width"] not in network.WIDTHS:
        width.fail(f"expected one of {', '.join(map(str, network.WIDTHS))}, not {given['width']}")
    return given


def _path(given: Field) -> Path:
    out = Field(os.fspath(given.value), given.path) if isinstance(given.value, os.PathLike) else given
    if not out.text().strip() or "\0" in out.text():
        out.fail(f"expected a path, not {quote(out.value)}")
    return Path(os.path.expanduser(out.text()))  # noqa: PTH111 - Path's can raise


def _variant(start: Position, changes: Any) -> Position:
    with document.located("also"):
        variant = sources.with_options(start, changes)
        cores = [unwrap(position)[0].core for position in (start, variant)]
        if len({(core.feature_words, core.stage_count, core.term_count, core.action_count) for core in cores}) > 1:
            raise PositionError("these options need a net of another shape; train one for them")
    return variant
