"""Tournaments and self-play, as the library offers them."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from trellis.arena.runner import Runner, RunProgress
from trellis.arena.settings import read_selfplay, read_tournament
from trellis.rules.position import Position, unwrap
from trellis.search.engine import BatchEvaluator
from trellis.workers.executor import Executor

if TYPE_CHECKING:
    from trellis.arena.samples import Samples
    from trellis.arena.standings import Standings

_HOOKS = ("executor", "progress", "on_game", "on_samples")


def tournament(
    game: str | os.PathLike[str] | Position,
    agents: Sequence[str] | None = None,
    *,
    options: Mapping[str, object] | None = None,
    games: int | None = None,
    out: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    gauntlet: bool | None = None,
    time: float | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    clock: str | tuple[float, float] | None = None,
    timeout: float | None = None,
    book: str | os.PathLike[str] | None = None,
    opening_steps: int | None = None,
    max_steps: int | None = None,
    sprt: str | tuple[float, float] | None = None,
    sprt_alpha: float | None = None,
    sprt_beta: float | None = None,
    sprt_model: str | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    executor: Executor | None = None,
    progress: Callable[[RunProgress], object] | None = None,
    on_game: Callable[[dict[str, Any]], object] | None = None,
    evaluator: BatchEvaluator | Mapping[str, BatchEvaluator] | None = None,
) -> "Standings":
    """Play `games` games at each table of the agents, or resume doing so in the folder `out`.

    `game` is a game's name, a position, its file, or a TOML file of settings, which keywords beat. The keywords are
    the flags of `trellis tournament`; None stands for a flag's default. Without `out` nothing is written. An
    `executor` replaces `workers` and `cluster`, and is left open. `on_game` gets every game's record once, those
    that the folder already holds first. An `evaluator` guides each `mcts` or `auto` agent that is not plain and has no
    weights or evaluator of its own; a dict gives one to each agent that it names. The games are then played here.
    """
    settings = {key: value for key, value in locals().items() if key not in _HOOKS}
    return Runner(read_tournament(settings, executor), progress, on_game).run(executor)


def selfplay(
    game: str | os.PathLike[str] | Position,
    agent: str | None = None,
    *,
    options: Mapping[str, object] | None = None,
    games: int | None = None,
    out: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    temperature: float | None = None,
    temperature_steps: int | None = None,
    noise: float | None = None,
    time: float | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    timeout: float | None = None,
    book: str | os.PathLike[str] | None = None,
    opening_steps: int | None = None,
    max_steps: int | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    executor: Executor | None = None,
    progress: Callable[[RunProgress], object] | None = None,
    on_game: Callable[[dict[str, Any]], object] | None = None,
    evaluator: BatchEvaluator | None = None,
    batch: int | None = None,
    gumbel: bool | None = None,
    on_samples: "Callable[[Samples], object] | None" = None,
) -> "Standings":
    """Let one agent play all sides, and write its games and NumPy shards for training to the folder `out`.

    The keywords are the flags of `trellis selfplay`, and otherwise as in `tournament`. `on_samples` gets each game as
    arrays to train on.
    """
    settings = {key: value for key, value in locals().items() if key not in _HOOKS}
    from trellis.arena.samples import samples_of
    from trellis.arena.shards import ShardWriter

    def pass_on(record: dict[str, Any]) -> None:
        if on_game:
            on_game(record)
        if on_samples:
            on_samples(samples_of(unwrap(run.plan.start)[0], record))

    run = read_selfplay(settings, executor)
    shards = ShardWriter(run.out, run.plan.start, observed=run.plan.batch > 0) if run.out else None
    return Runner(run, progress, pass_on if on_samples else on_game, shards).run(executor)
