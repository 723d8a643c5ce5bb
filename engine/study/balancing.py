"""Answers a designer's questions about a game by letting the engine play it."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from trellis.arena.folder import MANIFEST, read_manifest
from trellis.arena.settings import MAX_GAMES
from trellis.base import document
from trellis.base.errors import PositionError, quote
from trellis.base.fields import Field
from trellis.base.spec import MAX_NODES, MAX_SECONDS, split_spec
from trellis.base.storage import write_atomically
from trellis.rules.position import Position, unwrap
from trellis.rules.record import MAX_STEPS
from trellis.rules.sources import open_game
from trellis.rules.traits import OPEN_GAMES, Trait, require
from trellis.search.engine import Engine
from trellis.search.settings import ACCEPTED, read_spec
from trellis.study import balance_findings, pilot
from trellis.study.balance_page import balance_page
from trellis.study.differences import differences
from trellis.study.estimates import RISK, Estimate
from trellis.study.fairest import search
from trellis.study.lab import Lab, Record, Terms
from trellis.study.measures import Balance, Candidate
from trellis.study.measuring import COSTS, measure
from trellis.study.sides import Seating
from trellis.study.skill import RATIOS
from trellis.study.thinker import Effort
from trellis.study.variants import Variant, variants_of
from trellis.workers.opening import MAX_WORKERS, open_executor

REPORT, FIGURES = "report.html", "balance.json"
SKIPPABLE = ("openings", "skill", "bans", "checks")
_GAMES, _NODES, _MINUTES, _MAX_STEPS = 200, 1000, 2.0, 2000


def balance(
    game: str | os.PathLike[str] | Position,
    *,
    vary: Mapping[str, Sequence[object]] | None = None,
    fairest: bool = False,
    pie: bool = False,
    skip: Sequence[str] = (),
    train: float | None = None,
    minutes: float | None = None,
    games: int | None = None,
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
    """Measure each variant of a game. The keywords are the command's flags.

    With `out` the games are kept there, and a call with the same settings resumes; the report and the figures are
    written there too. `progress` gets the fraction of the work that is done.
    """
    # 1. Refuse what is wrong before any game is played.
    variants = variants_of(open_game(game), vary)
    parts = _parts(Field(skip, "skip"), Field(pie, "pie").flag(default=False))
    effort = _effort(Field(engine, "engine"), Field(nodes, "nodes"), Field(time, "time"))
    searches = Field(fairest, "fairest").flag(default=False)
    _require(variants, effort, parts, searches)
    games = None if games is None else Field(games, "games").integer(1, MAX_GAMES)
    minutes = None if minutes is None else Field(minutes, "minutes").number(0.001, 10**6)
    if minutes and games and (effort.nodes or effort.time):
        Field(minutes, "minutes").fail("with both the games and a limit given, there is nothing left to fit")
    training = None if train is None else Field(train, "train").number(0.001, 10**6)
    seed = Field(seed, "seed").integer(0, 2**64 - 1)
    opening_steps = Field(opening_steps, "opening_steps").integer(0, 1000, default=0)
    max_steps = Field(max_steps, "max_steps").integer(1, MAX_STEPS, default=_MAX_STEPS)
    slots = None if workers is None else Field(workers, "workers").integer(1, MAX_WORKERS)

    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory())) if out is None else _folder(out)
        executor = stack.enter_context(open_executor(slots, cluster))

        # 2. Train, and settle the budget.
        homes = [(effort, folder / variant.folder) for variant in variants]
        if training:
            homes = [_trained(variant, effort, folder, training, seed, slots, cluster) for variant in variants]
        is_open = not (games or effort.nodes or effort.time)
        effort, games = _as_before(folder, homes[0][0], games, keeps_games=not minutes)
        if minutes or (is_open and not games):
            seconds = 60 * (minutes or _MINUTES) * max(executor.slots, 1)
            effort, games = pilot.fitted(variants[0].start, effort, games, parts, seconds, max_steps)
        nodes, games = effort.nodes or (None if effort.time else _NODES), games or _GAMES

        # 3. Play.
        work = sum(COSTS[part].thinking for part in parts)
        meter = _Meter(games * (len(variants) + work if searches else len(variants) * work), progress)
        terms = Terms(seed, opening_steps, max_steps, executor, meter.advance)
        labs = {
            variant.label: Lab(variant.start, own._replace(nodes=nodes, time=effort.time), home, terms)
            for variant, (own, home) in zip(variants, homes, strict=True)
        }
        candidates = _candidates(labs, games, meter) if searches else ()
        labels = [candidates[0].variant] if candidates else list(labs)
        measured = [measure(label, labs[label], games, parts, RISK / len(labels)) for label in labels]
        meter.advance(meter.total)

    # 4. Report.
    shown = labs[labels[0]].effort._replace(settings=_settings(engine)).spec
    found = Balance(variants[0].start.game, shown, seed, tuple(measured), differences(measured), candidates)
    found = balance_findings.explained(found)
    if out is not None:
        write_atomically(folder / FIGURES, f"{json.dumps(found.to_dict(), allow_nan=False)}\n".encode())
        write_atomically(folder / REPORT, balance_page(found).encode())
    return found


def _folder(out: str | os.PathLike[str]) -> Path:
    text = Field(os.fspath(out) if isinstance(out, os.PathLike) else out, "out").text()
    if not text.strip() or "\0" in text:
        raise PositionError(f"out: expected a path, not {quote(text)}")
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path's can raise


def _parts(skip: Field, pie: bool) -> list[str]:
    skipped = {part.choice(SKIPPABLE, kind="part") for part in skip.items(100)}
    return [part for part in COSTS if part not in skipped and (pie or part != "pie")]


def _settings(engine: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in engine.partition(":")[2].split(",") if part.strip())


def _effort(engine: Field, nodes: Field, time: Field) -> Effort:
    """Its limit may be left open. `auto` would play a solved game perfectly at any limit."""
    kind = Field(split_spec(engine)[0], engine.path).choice(("mcts", "alphabeta"), kind="engine")
    if Engine(engine.text()).limited:
        engine.fail("give the limit as nodes or time beside the engine, since the study varies it")
    if not nodes.missing and not time.missing:
        time.fail("give nodes or time, not both")
    count = None if nodes.missing else nodes.integer(max(RATIOS), MAX_NODES // 100)
    return Effort(
        kind, _settings(engine.text()), count, None if time.missing else time.number(0.002, MAX_SECONDS / 100)
    )


def _require(variants: Sequence[Variant], effort: Effort, parts: Sequence[str], searches: bool) -> None:
    if searches and len(variants) < 2:
        raise PositionError("fairest: give the values to search with vary, as in --vary komi=0.5..9.5")
    for variant in variants:
        rules, _ = unwrap(variant.start)
        require(rules, "a balance report", OPEN_GAMES)
        require(rules, effort.kind, ACCEPTED[effort.kind])
        if "pie" in parts:
            require(rules, "the pie rule", OPEN_GAMES & ~(Trait.ONE_PLAYER | Trait.MORE_PLAYERS))
        if searches:
            require(rules, "the search for the fairest", OPEN_GAMES & ~Trait.ONE_PLAYER)
        if variant.start.result:
            raise PositionError("game: the game is already over in this position")


def _trained(
    variant: Variant, effort: Effort, out: Path, minutes: float, seed: int, workers: int | None, cluster: str | None
) -> tuple[Effort, Path]:
    """The effort with a net for the variant, and the folder for that net's games."""
    from trellis.learn.training import train

    if effort._replace(nodes=1).weights:
        raise PositionError("train: the engine has its weights already; give one or the other")
    folder = out.absolute() / "training" / variant.folder.replace(",", "+")
    if "," in str(folder):
        raise PositionError(f"out: an engine's spec cannot name weights in {quote(folder)}, whose path has a comma")
    done = train(variant.start, out=folder, minutes=minutes, seed=seed, workers=workers, cluster=cluster)
    trained = effort._replace(settings=(*effort.settings, f"weights={done.weights}"))
    return trained, out / variant.folder / f"trained-{done.games}"


def _as_before(folder: Path, effort: Effort, games: int | None, keeps_games: bool) -> tuple[Effort, int | None]:
    """What was left open, as a study that is already in the folder has it."""
    places = (f"*/{net}{run}/{MANIFEST}" for run in ("even", "search") for net in ("", "trained-*/"))
    if (path := next((path for place in places for path in sorted(folder.glob(place))), None)) is None:
        return effort, games
    manifest = read_manifest(path.parent)
    with document.located(str(path)):
        if not (effort.nodes or effort.time):
            for agent in Field(manifest.get("agents"), "agents").items(1):
                settings = read_spec(agent).settings
                effort = effort._replace(nodes=settings.get("nodes"), time=settings.get("time"))
        if keeps_games and not games and path.parent.name == "even":
            games = Field(manifest.get("games"), "games").integer(1, MAX_GAMES)
    return effort, games


class _Meter:
    """Work is counted in games at the study's own effort."""

    def __init__(self, total: float, progress: Callable[[float], object] | None) -> None:
        self.total, self._done, self._progress = total, 0.0, progress

    def advance(self, work: float) -> None:
        self._done += work
        if self._progress:
            self._progress(min(self._done / self.total, 1))


def _candidates(labs: Mapping[str, Lab], games: int, meter: _Meter) -> tuple[Candidate, ...]:
    """The search has games of its own. Its choice owes something to their luck, and the report must not."""
    apart, counted = [lab.apart() for lab in labs.values()], [0] * len(labs)

    def play(index: int, count: int, risk: float) -> dict[str, Estimate]:
        seating = Seating(apart[index].sides)

        def take(record: Record) -> None:
            if record["info"]["number"] < count:  # An earlier search may have played more.
                seating.add_record(record)

        apart[index].selfplay("search", count, take)
        meter.advance(count - counted[index])
        counted[index] = count
        return seating.estimates(risk)

    return tuple(search(list(labs), play, games))
