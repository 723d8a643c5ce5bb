"""Finds the search that suits a net, and its settings, by matches at equal time.

The matches are limited by nodes, so that a busy machine does not blur them: each search gets as many as it has been
measured to visit in the time of a move.
"""

import math
import random
import statistics
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from typing import Any, NamedTuple

from trellis.base.fields import Field
from trellis.learn import trials
from trellis.learn.cutoff import Cutoff, Overdue
from trellis.learn.race import Race
from trellis.learn.trials import Outcome, Player
from trellis.net.weights_file import Weights
from trellis.rules.position import Position, unwrap
from trellis.rules.traits import is_duel
from trellis.search.puct import tuning_for
from trellis.search.settings import TUNABLES, for_game, read_spec
from trellis.workers.executor import Executor

# Each is moved by a factor, so none may start at 0.
TUNED = {
    "mcts": ("exploration", "widening", "temperature", "minimax"),
    "alphabeta": ("reduction", "prior_reduction", "futility", "width", "history"),
}
# With learned priors, bolder pruning has been the better in most games. So it is the first guess.
_BOLD = "alphabeta:reduction=0.8,futility=0.25"
# Where good moves differ by little, the usual exploration follows the priors and hardly heeds the values.
_SHARP = "mcts:exploration=0.2,widening=0.02,minimax=0.6"
# For a net whose priors are better than history, and know a good capture
_TRUSTING = (
    "alphabeta:reduction=0.9,prior_reduction=0.5,futility=0.2,width=1.3,history=0.7,forcing=0,"
    "probcut=0.5,probcut_depth=6"
)
_ENGINES = (
    _BOLD, f"{_BOLD},probcut=0.4", _TRUSTING, f"{_BOLD},threats=1", "alphabeta",
    _SHARP, "mcts", "mcts:playout=0.5",
)  # fmt: skip
_NUDGE = 0.6  # The two sides of a trial lie this far to either side, in natural logarithms.
_REACH = 20.0  # Over a run, the logarithm of a setting whose higher side scores 51% moves by 2% of this.
_PAIRS_A_TRIAL = 2
_RACED_PAIRS = 300  # Where time is short, the time of a move gives way before this does,
_MOVE_SECONDS = (0.0005, 0.02)  # within these bounds.
_SPSA_PAIRS = 600  # At least, with the race that tests its result. With fewer it would only follow the noise.
_SPARING_SECONDS = 0.002  # The choice of engine spares time for that only if its moves may still take so long.
_FIRST_NODES = 200
_JUDGE_THRIFT = 4  # An opening is judged with so many times fewer nodes than a move gets.


class _Trial(NamedTuple):
    task: trials.Task
    label: Any  # Comes back with the outcomes


class _Paced:
    """A player, and what its nodes have been seen to cost."""

    def __init__(self, player: Player) -> None:
        self._player, self._nodes, self._seconds = player, 0, 0.0

    def note(self, nodes: int, outcome: Outcome) -> None:
        """Take in a game that it played as the watched side, with so many nodes a move."""
        self._nodes += nodes * len(outcome.seconds)
        self._seconds += sum(outcome.seconds)

    def at(self, seconds: float) -> Player:
        if not self._seconds:
            return self._player
        return self._player._replace(nodes=max(1, round(seconds * self._nodes / self._seconds)))


def tune_for(weights: Weights, executor: Executor, start: Position, seed: int, cutoff: Cutoff) -> dict[str, str]:
    """A new tuning for the weights' header. Their present one is challenged by searches that inherit nothing of it."""
    return Tuner(executor, start, weights.untuned(), seed, cutoff).tune(weights.header.tuning)


class Tuner:
    """Raises `Overdue` if the cutoff leaves no time to measure a search."""

    def __init__(self, executor: Executor, start: Position, weights: Weights | None, seed: int, cutoff: Cutoff) -> None:
        self._executor, self._start, self._weights, self._cutoff = executor, start, weights, cutoff
        self._rules, self._rng = unwrap(start)[0], random.Random(seed)
        self._tuning = {**self._rules.tuning, **(weights.header.tuning if weights else {})}
        self._lengths: list[int] = []  # The actions of each game so far

    def tune(self, earlier: Mapping[str, str] = {}) -> dict[str, str]:
        """The time goes to the choice of engine, and any more to its settings."""
        field = self._paced([self._hasty(engine) for engine in self._candidates(earlier)])
        paced = self._race(field, _RACED_PAIRS, _SPSA_PAIRS, earned="auto" in {**self._tuning, **earlier})
        seconds = self._move_seconds(_SPSA_PAIRS)
        pairs = round(self._affordable() / seconds)
        if pairs >= _SPSA_PAIRS:
            *_, tuned = self.spsa(paced.at(seconds), pairs * 2 // 3)
            paced = self._race([paced, _Paced(tuned)], pairs // 3)
        best = paced.at(seconds)
        kind = best.engine.partition(":")[0]
        known = self._named(kind) | read_spec(Field(best.engine)).settings
        settings = _written({name: known[name] for name in TUNABLES[kind] if name in known})
        return {"auto": kind} | ({kind: settings} if settings else {})

    def _candidates(self, earlier: Mapping[str, str]) -> list[str]:
        """What was chosen before, for the weights or the game, comes first, and so stays until it is beaten."""
        kind = {**self._tuning, **earlier}.get("auto")
        if not kind:
            return list(_ENGINES) if is_duel(self._rules) else ["mcts"]
        chosen = f"{kind}:{earlier[kind]}" if kind in earlier else kind
        if not is_duel(self._rules):
            return [chosen]
        spec = read_spec(Field(chosen))
        return [chosen, *(engine for engine in _ENGINES if read_spec(Field(engine)) != spec)]

    def at_time(self, engine: str, seconds: float) -> Player:
        """A player with the nodes that take it so much of the processor's time for a move."""
        player = self._hasty(engine)
        for _ in range(2):  # A move has a cost of its own, so the first guess is too low.
            player = self._paced([player])[0].at(seconds)
        return player

    def spsa(self, player: Player, pairs: int) -> Iterator[Player]:
        """Moves all settings at once by Spall's simultaneous perturbation. Yields the player as it changes."""
        given = read_spec(Field(player.engine))
        kind, settings = for_game(given, self._tuning, evaluates=True)
        if not is_duel(self._rules):
            settings = tuning_for("evaluator", self._rules, self._named(kind) | given.settings)
        logs = {name: math.log(settings[name]) for name in TUNED[kind] if settings[name]}
        rounds = pairs // _PAIRS_A_TRIAL

        def shifted(shifts: Mapping[str, float]) -> Player:
            values = {name: math.exp(logs[name] + shifts.get(name, 0)) for name in logs}
            known = TUNABLES[kind]
            values = {name: min(max(value, known[name].low), known[name].high) for name, value in values.items()}
            rounded = {name: float(f"{value:.2g}") for name, value in values.items()}
            return player._replace(engine=f"{kind}:{_written(given.settings | rounded)}")

        def each_trial() -> Iterator[_Trial]:
            for _ in range(rounds):
                signs = {name: self._rng.choice((-1, 1)) for name in logs}
                sides = [shifted({name: side * _NUDGE * sign for name, sign in signs.items()}) for side in (1, -1)]
                yield self._trial(sides, _PAIRS_A_TRIAL, signs)

        yield player
        for signs, outcomes in self._play(each_trial()):
            for name, sign in signs.items():
                logs[name] += _REACH / rounds * sign * _lead(outcomes)
            yield shifted({})

    def _race(self, field: Sequence[_Paced], pairs: int, later: int = 0, earned: bool = True) -> _Paced:
        """The winner after some pairs of games, which may spare time for `later` ones. The first holds the title."""
        race = Race(len(field), self._seeds(1)[0])

        def each_trial() -> Iterator[_Trial]:
            for _ in range(pairs if len(field) > 1 else 0):
                left = pairs - race.pairs
                spares = self._affordable() > (left + later) * _SPARING_SECONDS
                seconds = self._move_seconds(left + spares * later)
                pairing = {index: field[index].at(seconds) for index in race.pairing()}
                yield self._trial([*pairing.values()], 1, pairing)

        for pairing, outcomes in self._play(each_trial()):
            first, second = pairing
            race.note(first, second, _lead(outcomes))
            for (index, player), outcome in zip(pairing.items(), outcomes, strict=True):
                field[index].note(player.nodes, outcome)
        return field[race.winner(earned)]

    def _affordable(self) -> float:
        """The seconds that a move could take if all the time that is left went to one pair of games."""
        return self._cutoff.seconds * max(self._executor.slots, 1) / (2 * max(statistics.fmean(self._lengths), 1))

    def _move_seconds(self, pairs: int) -> float:
        return min(max(self._affordable() / pairs, _MOVE_SECONDS[0]), _MOVE_SECONDS[1])

    def _hasty(self, engine: str) -> Player:
        thrift = trials.NODES_A_SIMULATION if engine.startswith("mcts") else 1
        return Player(engine, _FIRST_NODES // thrift, self._weights)

    def _paced(self, players: Sequence[Player]) -> list[_Paced]:
        """Each after a game against itself."""
        field, tasks = [*map(_Paced, players)], [self._trial([player], 1, None).task for player in players]
        outcomes = self._cutoff.watch(self._executor).map(_play_alone, tasks)
        for paced, player, outcome in zip(field, players, outcomes, strict=True):
            self._lengths.append(outcome.actions)
            paced.note(player.nodes, outcome)
        return field

    def _play(self, wanted: Iterable[_Trial]) -> Iterator[tuple[Any, list[Outcome]]]:
        """The label and the outcomes of each trial, until the cutoff."""
        with suppress(Overdue), closing(self._cutoff.watch(self._executor).map(_play_level, wanted)) as results:
            for label, outcomes in results:
                self._cutoff.check()
                self._lengths += [outcome.actions for outcome in outcomes]
                if outcomes:
                    yield label, outcomes

    def _trial(self, players: list[Player], pairs: int, label: object) -> _Trial:
        return _Trial(trials.Task(self._start, players, self._seeds(pairs), self._cutoff), label)

    def _named(self, kind: str) -> dict[str, Any]:
        return read_spec(Field(f"{kind}:{self._tuning.get(kind, '')}")).settings

    def _seeds(self, count: int) -> list[int]:
        return [self._rng.getrandbits(63) for _ in range(count)]


def _written(settings: Mapping[str, object]) -> str:
    return ",".join(f"{name}={value}" for name, value in settings.items())


def _lead(outcomes: Sequence[Outcome]) -> float:
    """The first player's mean score less the second's."""
    return statistics.fmean(
        ours.score - theirs.score for ours, theirs in zip(outcomes[::2], outcomes[1::2], strict=True)
    )


def _play_alone(task: trials.Task) -> Outcome:
    rules, _ = unwrap(task.start)
    engines = [task.players[0].engine_for(rules)] * len(rules.players)
    return trials.play_trial(task.start, engines, task.seeds[0], task.cutoff)


def _play_level(trial: _Trial) -> tuple[Any, list[Outcome]]:
    task, label = trial
    rules, _ = unwrap(task.start)
    if is_duel(rules):
        first = task.players[0]
        judge = first._replace(nodes=math.ceil(first.nodes / _JUDGE_THRIFT)).engine_for(rules)
        task = task._replace(seeds=[trials.level_seed(task.start, judge, seed, task.cutoff) for seed in task.seeds])
    return label, trials.play_openings(task)
