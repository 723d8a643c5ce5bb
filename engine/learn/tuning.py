"""Finds the search that suits a net, and its settings, by matches at equal time.

The matches are limited by nodes, so that a busy machine does not blur them: each search gets as many as it has been
measured to visit in the time of a move.
"""

import math
import random
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from typing import Any, NamedTuple

from trellis.arena.ratings import Results, difference
from trellis.base.fields import Field
from trellis.learn import trials
from trellis.learn.cutoff import Cutoff, Overdue
from trellis.learn.trials import Player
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
    _BOLD, f"{_BOLD},probcut=0.4", _TRUSTING, f"{_BOLD},threats=1,second_step=1", "alphabeta",
    _SHARP, "mcts", "mcts:playout=0.5",
)  # fmt: skip
_NUDGE = 0.6  # The two sides of a trial lie this far to either side, in natural logarithms.
_REACH = 20.0  # Over a run, the logarithm of a setting whose higher side scores 51% moves by 2% of this.
_PAIRS_A_TRIAL = 2
_PAIRS_A_MATCH = 50  # Where time is short, the time of a move gives way before this does,
_MOVE_SECONDS = (0.0005, 0.02)  # within these bounds.
_FEWEST_SPSA_PAIRS = 400  # With fewer it would only follow the noise.
_FIRST_NODES = 200


class _Trial(NamedTuple):
    start: Position
    players: list[Player]
    seeds: list[int]
    cutoff: Cutoff
    signs: Mapping[str, int] = {}  # Where the first player's settings are the higher


def tune_for(weights: Weights, executor: Executor, start: Position, seed: int, cutoff: Cutoff) -> dict[str, str]:
    """A new tuning for the weights' header. Their present one is challenged by searches that inherit nothing of it."""
    return Tuner(executor, start, weights.untuned(), seed, cutoff).tune(weights.header.tuning)


class Tuner:
    """Raises `Overdue` if the cutoff leaves no time to measure a search."""

    def __init__(self, executor: Executor, start: Position, weights: Weights | None, seed: int, cutoff: Cutoff) -> None:
        self._executor, self._start, self._weights, self._cutoff = executor, start, weights, cutoff
        self._rules, self._rng = unwrap(start)[0], random.Random(seed)
        self._tuning = {**self._rules.tuning, **(weights.header.tuning if weights else {})}

    def tune(self, earlier: Mapping[str, str] = {}) -> dict[str, str]:
        """The time goes to the choice of engine, and any more to its settings."""
        engines = self._candidates(earlier)
        _, actions = self._pace(Player(engines[0], _FIRST_NODES, self._weights))
        affordable = self._cutoff.seconds * max(self._executor.slots, 1) / (2 * actions)  # Seconds a move, in all pairs
        wanted = len(_ENGINES) * _PAIRS_A_MATCH
        if affordable > 2 * (wanted + 2 * _FEWEST_SPSA_PAIRS) * _MOVE_SECONDS[0]:
            wanted += 2 * _FEWEST_SPSA_PAIRS
        seconds = min(max(affordable / wanted / 1.25, _MOVE_SECONDS[0]), _MOVE_SECONDS[1])

        best = self.at_time(engines[0], seconds)
        for index, engine in enumerate(engines[1:]):
            challenger = self.at_time(engine, seconds)
            if self._beats(challenger, best, _PAIRS_A_MATCH, 1 / (len(engines) - 1 - index)):
                best = challenger
        pairs = int(self._cutoff.seconds * max(self._executor.slots, 1) / (2 * actions * seconds))
        if pairs > 1.5 * _FEWEST_SPSA_PAIRS:
            *_, tuned = self.spsa(best, pairs * 2 // 3)
            best = tuned if self._beats(tuned, best, pairs // 3, 1) else best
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
        player = Player(engine, _FIRST_NODES, self._weights)
        for _ in range(2):  # A move has a cost of its own, so the first guess is too low.
            player = player._replace(nodes=max(1, round(player.nodes * seconds / self._pace(player)[0])))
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
                yield _Trial(self._start, sides, self._seeds(_PAIRS_A_TRIAL), self._cutoff, signs)

        yield player
        with suppress(Overdue), closing(self._cutoff.watch(self._executor).map(_lead_in, each_trial())) as leads:
            for signs, lead in leads:
                for name, sign in signs.items():
                    logs[name] += _REACH / rounds * sign * lead
                yield shifted({})
                self._cutoff.check()

    def _beats(self, challenger: Player, best: Player, pairs: int, share: float) -> bool:
        """Whether it leads by a standard error after some pairs, or after a share of the time that is left."""
        until = (1 - share) * self._cutoff.seconds
        outcomes = trials.play(
            self._executor,
            self._start,
            [challenger, best],
            self._seeds(pairs),
            lambda: self._cutoff.seconds < until,
            self._cutoff,
        )
        lead = difference(Results(trials.pentanomial(outcomes)))
        return lead.elo > (lead.elo - lead.low) / 2

    def _pace(self, player: Player) -> tuple[float, int]:
        task = _Trial(self._start, [player], self._seeds(1), self._cutoff)
        pace: tuple[float, int] = self._cutoff.watch(self._executor).submit(_pace_in, task).result()
        return pace

    def _named(self, kind: str) -> dict[str, Any]:
        return read_spec(Field(f"{kind}:{self._tuning.get(kind, '')}")).settings

    def _seeds(self, count: int) -> list[int]:
        return [self._rng.getrandbits(63) for _ in range(count)]


def _written(settings: Mapping[str, object]) -> str:
    return ",".join(f"{name}={value}" for name, value in settings.items())


def _pace_in(trial: _Trial) -> tuple[float, int]:
    """The processor's seconds for a move, and the moves of a game."""
    rules, _ = unwrap(trial.start)
    engines = [trial.players[0].engine_for(rules)] * len(rules.players)
    began = time.thread_time()
    actions = max(trials.play_trial(trial.start, engines, trial.seeds[0], trial.cutoff).actions, 1)
    return max(time.thread_time() - began, 1e-6) / actions, actions


def _lead_in(trial: _Trial) -> tuple[Mapping[str, int], float]:
    """The trial's signs, and the first player's points less the second's, for each pair."""
    outcomes = trials.play_openings(trials.Task(*trial[:4]))
    pairs = zip(outcomes[::2], outcomes[1::2], strict=True)
    return trial.signs, sum(ours.score - theirs.score for ours, theirs in pairs) / len(trial.seeds)
