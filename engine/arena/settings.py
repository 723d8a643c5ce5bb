"""Reads the settings of a run, from a caller's keywords and from a TOML file, into a plan."""

import os
import re
import tomllib
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from trellis.agents import DEFAULT_TIMEOUT
from trellis.agents.agent import NO_LIMITS, Limits
from trellis.agents.pinning import pinned
from trellis.agents.specs import GUIDABLE, AgentSpec, read_limits, read_spec, search_limits, takes_an_evaluator
from trellis.arena import schedule
from trellis.arena.book import Book
from trellis.arena.plan import Clock, Plan, Sampling
from trellis.arena.sprt import Sprt, read_sprt
from trellis.base import document
from trellis.base.errors import PositionError, counted, printable, quote, unknown
from trellis.base.fields import Field, bare
from trellis.base.spec import LIMITS
from trellis.rules.contract import is_for_points, sides_of
from trellis.rules.position import Position, unwrap
from trellis.rules.record import MAX_STEPS
from trellis.rules.sources import open_game
from trellis.rules.traits import OPEN_GAMES, require
from trellis.workers.opening import MAX_WORKERS

FORMAT = 1
MAX_AGENTS = 64
MAX_GAMES = 10**9
MAX_BATCH = 16384

_SHARED = ("game", "games", "out", "seed", "time", "nodes", "depth", "book", "opening_steps", "max_steps", "timeout")
_PLACES = ("workers", "cluster")
_TOURNAMENT = ("agents", "gauntlet", "clock", "sprt", "sprt_alpha", "sprt_beta", "sprt_model")
_SELFPLAY = ("agent", "temperature", "temperature_steps", "noise", "batch", "gumbel")
_LONGEST_CLOCK = 10**6  # Seconds, of a timeout too
_STEPS_PER_PLAYER = 1000
_LIMITS = (*LIMITS, "clock")
# Text copied from a web page has no-break spaces, which TOML allows only inside strings.
_STRING_OR_ODD_SPACE = re.compile(r"""("(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')|[\u00a0\u202f]""")
_HINTS = {"```": "remove the ``` lines around the settings", r"[=\[,]\s*+[“”„‘’]": 'use straight double quotes (")'}


class Run(NamedTuple):
    """A plan, with the settings that may change when it is resumed."""

    plan: Plan
    book: Book | None
    games: int  # At each table
    out: Path | None
    workers: int | None
    cluster: str | None


class _Given:
    """The caller's settings over those of a TOML file, if `game` names one."""

    def __init__(self, keywords: Mapping[str, Any], known: tuple[str, ...]) -> None:
        self.fields = {key: Field(None, key) for key in (*_TOURNAMENT, *_SELFPLAY, *known)}
        self._folders = dict.fromkeys(self.fields, "")
        given = {key: value for key, value in keywords.items() if value is not None}
        self._changes = given.pop("options", None)
        self.evaluator = Field(given.pop("evaluator", None), "evaluator")
        given |= {key: os.fsdecode(value) for key, value in given.items() if isinstance(value, os.PathLike)}
        if isinstance(path := given.get("game"), str) and _is_toml(path):
            del given["game"]
            self.fields["game"] = Field(None, f"{printable(path)}: game")
            # A caller's choice of limit, or of where to play, replaces the file's as a whole.
            replaced = {key for group in (_LIMITS, _PLACES) if given.keys() & group for key in group}
            data = _read_toml(path)
            with document.located(path):
                stated = Field(data).entries(known)
            for key, field in stated.items():
                if key not in replaced:
                    self.fields[key] = Field(field.value, f"{printable(path)}: {key}")
                    self._folders[key] = str(Path(path).parent)
        for key, value in given.items():
            self.fields[key], self._folders[key] = Field(value, key), ""

    def __getitem__(self, key: str) -> Field:
        return self.fields[key]

    def path(self, key: str) -> Path | None:
        """A path in a TOML file starts from that file's folder."""
        if self[key].missing:
            return None
        if not self[key].text().strip() or "\0" in self[key].text():
            self[key].fail(f"expected a path, not {quote(self[key].value)}")
        return Path(self._folders[key], os.path.expanduser(self[key].text()))  # noqa: PTH111 - Path's can raise

    def start(self) -> Position:
        game = self["game"].value
        if not isinstance(game, Position):
            path = self.path("game")
            is_file = self._folders["game"] and path and (path.suffix or path.is_file())
            game = path if path and is_file and ":" not in self["game"].text() else self["game"].text()
        game = open_game(game, self._changes)
        require(unwrap(game)[0], "the arena", OPEN_GAMES)
        if game.result is not None:
            self["game"].fail("the game is already over in this position")
        return game

    def agent(self, key: str, spec: Field) -> AgentSpec:
        return pinned(read_spec(spec, self._folders[key]))


def read_tournament(keywords: Mapping[str, Any], executor: object = None) -> Run:
    given = _Given(keywords, (*_SHARED, *_PLACES, *_TOURNAMENT))
    specs = [given.agent("agents", spec) for spec in given["agents"].items(MAX_AGENTS)]
    start = given.start()
    rules, gauntlet = unwrap(start)[0], given["gauntlet"].flag(default=False)
    sides = len(sides_of(rules))
    if len(specs) < min(sides, 2):
        given["agents"].fail(f"a tournament needs {'two agents' if sides > 1 else 'one agent'} or more")
    if (tables := schedule.table_count(len(specs), sides, gauntlet)) > schedule.MAX_TABLES:
        cause = f"{len(specs)} agents make {tables:,} tables of {sides}, and the limit is {schedule.MAX_TABLES:,}"
        given["agents"].fail(f"{cause}; give fewer, or run a gauntlet")
    sprt = _read_sprt(given)
    if sprt and (sides != 2 or is_for_points(rules)):
        cause = "is played for points" if sides == 2 else f"has {counted(sides, 'side')}"
        given["sprt"].fail(f"the test needs two sides that play for one win, and {rules.name} {cause}")
    if sprt and len(specs) > 2:
        given["sprt"].fail("the test compares two agents, no more")
    games = given["games"].integer(1, MAX_GAMES, default=100_000 if sprt else 100 + -100 % sides)
    agents = _guided(_named_apart(specs, given["agents"]), given, executor)
    return _read_run(given, start, agents, games, Limits(time=0.1), gauntlet=gauntlet, sprt=sprt)


def read_selfplay(keywords: Mapping[str, Any], executor: object = None) -> Run:
    given = _Given(keywords, (*_SHARED, *_PLACES, *_SELFPLAY))
    agent = given.agent("agent", Field("mcts", "agent") if given["agent"].missing else given["agent"])
    [agent] = _guided((agent,), given, executor)
    gumbel = given["gumbel"].flag(default=False)
    sampling = Sampling(
        given["temperature"].number(0, 100, default=0.0 if gumbel else 1.0),  # Gumbel's noise varies the games.
        given["temperature_steps"].integer(0, MAX_STEPS, default=20),
        given["noise"].number(0, 1, default=0.02),
    )
    games = given["games"].integer(1, MAX_GAMES, default=100)
    limits = Limits(depth=3) if agent.kind == "alphabeta" else Limits(nodes=800)
    if agent.evaluator is None:
        if gumbel or not given["batch"].missing:
            given["gumbel" if gumbel else "batch"].fail("has no meaning without an evaluator")
        return _read_run(given, given.start(), (agent,), games, limits, sampling=sampling)
    batch = given["batch"].integer(1, MAX_BATCH, default=256)
    run = _read_run(given, given.start(), (agent,), games, limits, sampling=sampling, batch=batch, gumbel=gumbel)
    limits = search_limits(agent, run.plan.limits)
    if gumbel and not limits.nodes and not limits.time:
        given["gumbel"].fail("shares out a number of simulations, so give it nodes")
    if limits.time:
        raise PositionError("self-play under an evaluator searches many games at once, so give it nodes and no time")
    return run


def _guided(agents: tuple[AgentSpec, ...], given: _Given, executor: object) -> tuple[AgentSpec, ...]:
    """The agents with the caller's evaluator, or evaluators by name. Those stay in this process."""
    field = given.evaluator
    if field.missing:
        return agents
    if executor is not None or not given["cluster"].missing or given["workers"].integer(1, MAX_WORKERS, default=1) > 1:
        field.fail("a function cannot go to other processes; name it in the spec, as in mcts:evaluator=net.py:net")
    given.fields["workers"] = Field(1, "workers")
    names = [agent.name for agent in agents]
    if isinstance(field.value, Mapping):
        chosen = dict(field.value)
    else:
        chosen = dict.fromkeys((agent.name for agent in agents if takes_an_evaluator(agent)), field.value)
    for name in chosen.keys() - names:
        field.fail(unknown("agent", str(name), names))
    for agent in agents:
        if not (takes_an_evaluator(agent) if agent.name in chosen else chosen):
            field.fail(f"guides {GUIDABLE}, which {quote(agent.name)} is not")
    return tuple(agent._replace(evaluator=chosen.get(agent.name, agent.evaluator)) for agent in agents)


def _read_run(
    given: _Given, start: Position, agents: tuple[AgentSpec, ...], games: int, default: Limits, **particulars: Any
) -> Run:
    rules, players = unwrap(start)[0], len(start.players)
    is_varied = players == 1 and rules.has_chance  # Random actions would only cost the player points.
    usual_steps = MAX_STEPS if is_for_points(rules) else _STEPS_PER_PLAYER * max(players, 2)
    limits, clock = read_limits({name: given[name] for name in LIMITS}), _read_clock(given["clock"])
    if clock and limits != NO_LIMITS:
        given["clock"].fail("give a clock or a limit per move, not both")
    path = given.path("book")
    book = Book(path, start) if path else None
    plan = Plan(
        start=start,
        agents=agents,
        seed=given["seed"].integer(0, 2**64 - 1, default=0),
        limits=limits if clock or limits != NO_LIMITS else default,
        clock=clock,
        opening_steps=given["opening_steps"].integer(0, 1000, default=0 if book or is_varied else 4),
        max_steps=given["max_steps"].integer(1, MAX_STEPS, default=usual_steps),
        timeout=given["timeout"].number(0.001, _LONGEST_CLOCK, default=DEFAULT_TIMEOUT),
        book_digest=book.label if book else None,
        **particulars,
    )
    if book and not plan.sprt:  # A sequential test may end long before its games do.
        book.check(plan.rounds(games))
    workers = None if given["workers"].missing else given["workers"].integer(1, MAX_WORKERS)
    cluster = None if given["cluster"].missing else given["cluster"].text()
    if plan.batch and workers is None and cluster is None:
        workers = 1  # A net has threads of its own, or a GPU.
    return Run(plan, book, games, given.path("out"), workers, cluster)


def names_a_folder(game: str) -> bool:
    """Whether a GAME argument is a TOML file with the key `out`."""
    return _is_toml(game) and "out" in map(bare, _read_toml(game))


def _is_toml(game: str) -> bool:
    return game.lower().endswith(".toml")


def _read_toml(path: str) -> dict[str, Any]:
    with document.located(path):
        text = re.sub(r"\r\n?", "\n", document.read_text(path)).rstrip("\0\x1a")
        text = _STRING_OR_ODD_SPACE.sub(lambda found: found[1] or " ", text)
        try:
            data = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            hint = next((f"; {advice}" for sign, advice in _HINTS.items() if re.search(sign, text)), "")
            raise PositionError(f"not TOML: {printable(str(error))}{hint}") from None
        stated = Field(next((data.pop(key) for key in list(data) if key.lower() == "format"), None), "format")
        stated.require_format(FORMAT, default=FORMAT)
        return data


def _named_apart(specs: list[AgentSpec], place: Field) -> tuple[AgentSpec, ...]:
    """Agents with names that differ: a second `random` becomes `random #2`."""
    seen: Counter[str] = Counter()
    named = []
    for spec in specs:
        seen[spec.name] += 1
        repeats = seen[spec.name] > 1 and spec.name == spec.text
        named.append(spec._replace(name=f"{spec.name} #{seen[spec.name]}") if repeats else spec)
    name, uses = Counter(spec.name for spec in named).most_common(1)[0]
    if uses > 1:
        place.fail(f"two agents are named {quote(name)}")
    return tuple(named)


def _parts(field: Field, separator: str) -> list[Field]:
    """The numbers in text such as `0,5`, in a list, or standing alone."""
    value = field.value
    parts = value.split(separator) if isinstance(value, str) else value if isinstance(value, list | tuple) else [value]
    return [Field(part, field.path) for part in parts]


def _read_clock(field: Field) -> Clock | None:
    if field.missing:
        return None
    parts = _parts(field, "+")
    if len(parts) not in (1, 2):
        field.fail(f"expected SECONDS+INCREMENT, such as 10+0.1, not {quote(field.value)}")
    return Clock(parts[0].number(0.001, _LONGEST_CLOCK), parts[1].number(0, _LONGEST_CLOCK) if parts[1:] else 0.0)


def _read_sprt(given: _Given) -> Sprt | None:
    field = given["sprt"]
    if field.missing:
        for key in ("sprt_alpha", "sprt_beta", "sprt_model"):
            if not given[key].missing:
                given[key].fail("has no meaning without sprt")
        return None
    parts = _parts(field, ",")
    if len(parts) != 2:
        field.fail(f"expected ELO0,ELO1, such as 0,10, not {quote(field.value)}")
    return read_sprt(parts[0], parts[1], given["sprt_alpha"], given["sprt_beta"], given["sprt_model"])
