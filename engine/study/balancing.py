"""Answers a designer's questions about a game by letting the engine play it.

Each variant gets three runs of the tournament runner, each in its own folder, so that all of them resume:

    even      self-play from the start, for everything that describes a typical game
    openings  self-play after one random action, for the value of each opening
    skill     the engine against itself with a quarter and a sixteenth of its thinking
"""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from trellis.arena.runner import Runner
from trellis.arena.runs import tournament
from trellis.arena.settings import MAX_GAMES, read_selfplay
from trellis.base.errors import PositionError
from trellis.base.fields import Field
from trellis.base.numerics import score_at
from trellis.base.spec import MAX_NODES, MAX_SECONDS, split_spec
from trellis.base.storage import write_atomically
from trellis.rules.position import Position, owner, unwrap
from trellis.rules.sources import open_game
from trellis.rules.traits import require
from trellis.search.engine import Engine
from trellis.study import estimates
from trellis.study.balance_page import balance_page
from trellis.study.census import Census
from trellis.study.estimates import Estimate
from trellis.study.measures import Action, Balance, Duel, Ending, Measures
from trellis.study.openings import Openings
from trellis.study.variants import Variant, variants_of
from trellis.workers.executor import Executor
from trellis.workers.opening import MAX_WORKERS, open_executor

REPORT, FIGURES = "report.html", "balance.json"
RATIOS = (4, 16)
_NODES = 1000
_VARIED_STEPS = 4  # A game's first actions are drawn in proportion to their visits, so that games differ.


def balance(
    game: str | os.PathLike[str] | Position,
    *,
    vary: Mapping[str, Sequence[object]] | None = None,
    games: int = 200,
    out: str | os.PathLike[str] | None = None,
    engine: str = "mcts",
    nodes: int | None = None,
    time: float | None = None,
    seed: int = 0,
    opening_steps: int = 0,
    max_steps: int | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Callable[[float], object] | None = None,
) -> Balance:
    """Measure each variant of a game, in about three times `games` games. The keywords are the command's flags.

    With `out` the games are kept there, and a call with the same settings resumes; the report and the figures are
    written there too. `progress` gets the fraction of all games that are finished.
    """
    variants = variants_of(open_game(game), vary)
    for variant in variants:
        require(unwrap(variant.start)[0], "a balance report")
    if any(variant.start.result for variant in variants):
        raise PositionError("game: the game is already over in this position")
    agents = _agents(Field(engine, "engine"), Field(nodes, "nodes"), Field(time, "time"))
    games = Field(games, "games").integer(1, MAX_GAMES)
    seed = Field(seed, "seed").integer(0, 2**64 - 1)
    folder = None if out is None else Path(out if isinstance(out, os.PathLike) else Field(out, "out").text())
    slots = None if workers is None else Field(workers, "workers").integer(1, MAX_WORKERS)
    with open_executor(slots, cluster) as executor:
        shared = {"seed": seed, "opening_steps": opening_steps, "max_steps": max_steps}
        study = _Study(agents, games, len(variants), folder, shared, executor, progress)
        found = Balance(variants[0].start.game, agents[0], seed, tuple(map(study.measure, variants)))
    if folder:
        write_atomically(folder / FIGURES, f"{json.dumps(found.to_dict(), allow_nan=False)}\n".encode())
        write_atomically(folder / REPORT, balance_page(found).encode())
    return found


def _agents(engine: Field, nodes: Field, time: Field) -> list[str]:
    """The specs of the engine and of its weaker selves. `auto` would play a solved game perfectly at any limit."""
    kind, settings = split_spec(engine)
    kind = Field(kind, engine.path).choice(("mcts", "alphabeta"), kind="engine")
    if Engine(engine.text()).limited:
        engine.fail("give the limit as nodes or time beside the engine, since the study varies it")
    if not nodes.missing and not time.missing:
        time.fail("give nodes or time, not both")
    if time.missing:
        count = nodes.integer(max(RATIOS), MAX_NODES, default=_NODES)
        limits = [f"nodes={count // ratio}" for ratio in (1, *RATIOS)]
    else:
        limits = [f"time={time.number(0.002, MAX_SECONDS) / ratio:g}" for ratio in (1, *RATIOS)]
    own = [part.strip() for part in settings.split(",") if part.strip()]
    return [f"{kind}:{','.join([*own, limit])}" for limit in limits]


class _Study:
    def __init__(
        self,
        agents: list[str],
        games: int,
        variants: int,
        out: Path | None,
        shared: dict[str, Any],
        executor: Executor,
        progress: Callable[[float], object] | None,
    ) -> None:
        self._agents, self._games, self._out, self._shared = agents, games, out, shared
        self._executor, self._progress = executor, progress
        self._duel_games = 2 * -(-games // (2 * len(RATIOS)))  # In whole pairs
        self._done, self._total = 0, variants * (2 * games + len(RATIOS) * self._duel_games)

    def measure(self, variant: Variant) -> Measures:
        census = Census(variant.start)
        self._selfplay(variant, "even", census.add)
        openings = Openings(variant.start)
        self._selfplay(variant, "openings", openings.add, opening_steps=1)
        return _measures(variant, census, openings, self._duels(variant))

    def _selfplay(self, variant: Variant, name: str, take: Callable[[dict[str, Any]], None], **changes: int) -> None:
        """As `trellis.selfplay`, but without the shards for training."""

        def on_game(record: dict[str, Any]) -> None:
            take(record)
            self._count()

        settings = {"game": variant.start, "agent": self._agents[0], "games": self._games, **self._shared, **changes}
        settings |= {"temperature_steps": _VARIED_STEPS, "noise": 0, "out": self._folder(variant, name)}
        Runner(read_selfplay(settings), None, on_game).run(self._executor)

    def _duels(self, variant: Variant) -> tuple[Duel, ...]:
        settings: dict[str, Any] = self._shared | {"opening_steps": max(self._shared["opening_steps"], 2)}
        standings = tournament(
            variant.start, self._agents, gauntlet=True, games=self._duel_games, out=self._folder(variant, "skill"),
            executor=self._executor, on_game=lambda record: self._count(), **settings,
        )  # fmt: skip
        duels = []
        for ratio, pairing in zip(RATIOS, standings.pairings, strict=True):
            elo = Estimate(pairing.elo, pairing.elo_low, pairing.elo_high)
            mean = (pairing.wins + pairing.draws / 2) / pairing.games
            low, high = score_at(elo.low), score_at(elo.high)
            score = Estimate(mean, min(low, mean), max(high, mean))
            duels.append(Duel(ratio, pairing.games, score, elo, pairing.games - pairing.distinct_games))
        return tuple(duels)

    def _folder(self, variant: Variant, name: str) -> Path | None:
        return self._out and self._out / variant.folder / name

    def _count(self) -> None:
        self._done += 1
        if self._progress:
            self._progress(min(self._done / self._total, 1))


def _measures(variant: Variant, census: Census, openings: Openings, skill: tuple[Duel, ...]) -> Measures:
    games, weight, starter = census.games, census.repeats.weight, owner(variant.start)
    wins, draws = census.results[starter], census.results["draw"]
    endings = census.endings.most_common()
    kinds = sorted(census.kinds.items(), key=lambda entry: -entry[1].total)
    actions = sum(uses.total for _, uses in kinds)
    mapped = census.mapped
    heat = {
        player: {cell: landings.over(mapped.games, mapped.weight) for cell, landings in sorted(cells.items())}
        for player, cells in zip(variant.start.players, census.cells, strict=True)
    }
    return Measures(
        variant=variant.label,
        start=variant.start,
        starter=starter,
        games=games,
        repeats=games - census.repeats.distinct,
        effective_games=census.repeats.effective,
        exact=openings.exact,
        score=estimates.score(wins, draws, games - wins - draws, weight),
        draws=estimates.share(draws, games, weight),
        turns=census.turns.over(games, weight),
        steps=census.steps.over(games, weight),
        branching=census.branching.over(games, weight),
        lead_changes=census.lead_changes.over(games, weight),
        comebacks=estimates.share(census.comebacks, games, weight),
        endings=tuple(Ending(*how, count, estimates.share(count, games, weight)) for how, count in endings),
        actions=tuple(Action(kind, uses.over(games, weight), uses.total / actions) for kind, uses in kinds),
        skill=skill,
        openings=openings.ranked(),
        games_by_turns=dict(sorted(census.lengths.items())),
        branching_by_tenth=tuple(moves / count if count else None for moves, count in census.branching_by_tenth),
        heat=heat if any(heat.values()) else {},
    )
