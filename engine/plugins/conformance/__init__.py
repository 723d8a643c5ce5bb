"""The conformance kit: plays random games, holds their positions against laws, and shortens the first that fails."""

import os
import random
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from trellis.base.errors import PositionError
from trellis.base.fields import Field
from trellis.cext.plugins.probe import LONGEST_GAME
from trellis.kit.rules import KitRules
from trellis.plugins.conformance import display_laws, hint_laws, kit_laws, rule_laws
from trellis.plugins.conformance.shrinking import shortest
from trellis.plugins.conformance.trial import Fault, Trial, Visit
from trellis.rules.blame import Blame
from trellis.rules.position import Position
from trellis.rules.sources import open_game

# How often a law is tried: in every position; in a sample of each game; in two positions of some games.
_ALWAYS, _OFTEN, _SELDOM = range(3)
_SHRINKING_BUDGETS = (6000, 2000, 100)
_SAMPLE = 8  # This many of a game's last positions, where hints have most to say, and as many others
_SELDOM_EVERY = 5  # Games


class _Law(NamedTuple):
    name: str
    test: Callable[[Trial, Visit], bool]
    rarity: int


_EVERY_STEP = _Law("every step", rule_laws.every_step, _OFTEN)
_LAWS = (
    _Law("steps", rule_laws.steps, _ALWAYS),
    _Law("tokens", rule_laws.tokens, _ALWAYS),
    _Law("probabilities", rule_laws.probabilities, _ALWAYS),
    _Law("endings", rule_laws.endings, _ALWAYS),
    _Law("hashes", rule_laws.hashes, _ALWAYS),
    _EVERY_STEP,
    _Law("repetition", rule_laws.repetition, _OFTEN),
    _Law("setups", rule_laws.setups, _OFTEN),
    _Law("round trips", rule_laws.round_trips, _SELDOM),
    _Law("evaluation", hint_laws.evaluation, _OFTEN),
    _Law("candidates", hint_laws.candidates, _OFTEN),
    _Law("outlook", hint_laws.outlook, _OFTEN),
    _Law("symmetries", hint_laws.symmetries, _OFTEN),
    _Law("playouts", hint_laws.playouts, _SELDOM),
    _Law("diagrams", display_laws.diagrams, _OFTEN),
    _Law("scenes", display_laws.scenes, _OFTEN),
)
_KIT_LAWS = (
    _Law("interpreter", kit_laws.interpreter, _ALWAYS),
    _Law("interpreted hints", kit_laws.hints, _OFTEN),
    _Law("interpreted moves", kit_laws.every_move, _SELDOM),
)


class Failure(NamedTuple):
    check: str
    message: str
    record: dict[str, Any]  # A position document that leads to the fault
    shortest: bool  # Whether every shorter record was tried


class Report(NamedTuple):
    game: str
    games: int
    checks: dict[str, int]  # How many positions passed each check; 0 where the game has no such part
    failure: Failure | None

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"failure": self.failure and self.failure._asdict()}


def check(
    game: str | os.PathLike[str] | Position,
    *,
    games: int = 100,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
) -> Report:
    """Test a game's rules and hints on random games. `progress` gets the fraction done."""
    trial = Trial(open_game(game))
    games = Field(games, "games").integer(1, 10**9)
    rng = random.Random(Field(seed, "seed").integer(0, 2**64 - 1))
    laws = _laws_for(trial.rules) if isinstance(trial.rules, KitRules) else _LAWS
    passed = {law.name: 0 for law in laws}
    for number in range(games):
        for law, visit in _schedule(laws, trial, rng, thorough=number % _SELDOM_EVERY == 0):
            verdict = _try(law, trial, visit)
            if isinstance(verdict, str):
                return Report(trial.rules.name, number + 1, passed, _shortened(law, trial, visit, verdict))
            passed[law.name] += verdict
        if progress:
            progress((number + 1) / games)
    return Report(trial.rules.name, games, passed, None)


def _laws_for(rules: KitRules) -> tuple[_Law, ...]:
    """A picture that the kit derives is slow to draw, and holds little of the author's."""
    derived = [f"{method}s" for method in ("diagram", "scene") if not rules.game.overrides(method)]
    return *(law._replace(rarity=_SELDOM) if law.name in derived else law for law in _LAWS), *_KIT_LAWS


def _schedule(laws: tuple[_Law, ...], trial: Trial, rng: random.Random, thorough: bool) -> Iterator[tuple[_Law, Visit]]:
    """The laws to try on one random game, each with a position."""
    visits: list[Visit] = []
    try:
        for visit in trial.random_game(rng, LONGEST_GAME):
            visits.append(visit)
            yield from ((law, visit) for law in laws if law.rarity == _ALWAYS)
    except PositionError:
        yield _EVERY_STEP, visits[-1]  # It meets the step that failed again, and reports it.
        raise
    earlier = visits[:-_SAMPLE]
    sample = [*rng.sample(earlier, min(_SAMPLE, len(earlier))), *visits[-_SAMPLE:]]
    few = [rng.choice(visits), rng.choice(visits[-_SAMPLE:])] if thorough else []
    for law in laws:
        yield from ((law, visit) for visit in ([], sample, few)[law.rarity])


def _try(law: _Law, trial: Trial, visit: Visit) -> bool | str:
    """What is wrong, or else whether there was anything to look at."""
    try:
        return law.test(trial, visit)
    except (Fault, PositionError) as fault:
        return str(fault)
    except Exception as error:  # In the Python half of a compiled game
        file = getattr(sys.modules.get(trial.rules.start.__module__), "__file__", None)
        return str(Blame(file or trial.rules.name)(error))


def _shortened(law: _Law, trial: Trial, visit: Visit, message: str) -> Failure:
    def fails(other: Visit) -> bool:
        nonlocal message
        verdict = _try(law, trial, other)
        if isinstance(verdict, str):
            message = verdict  # Each position that fails is shorter than the last.
        return isinstance(verdict, str)

    certain = False
    if visit.length < LONGEST_GAME:
        visit, certain = shortest(trial, visit, fails, _SHRINKING_BUDGETS[law.rarity])
    return Failure(law.name, message, trial.record(visit), certain)
