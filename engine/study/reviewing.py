"""Goes through a game's record and tells errors from luck. `judging` says how a decision's loss is found.

The luck of a chance step is the value of its outcome minus the mean over all outcomes, as in GNU Backgammon.

A turn over which the value jumps, by an error or by something that the search had not foreseen, is judged again with
deeper searches. If those change its mark, it is judged once more.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from threading import Event
from typing import Any, NamedTuple

from trellis.base.fields import Field
from trellis.rules.narration import turn_words, turns_of
from trellis.rules.position import Position, origin_of, owner, rewind, unwrap
from trellis.rules.traits import is_duel
from trellis.rules.wording import change_words
from trellis.study import reasons
from trellis.study.facts import Fact
from trellis.study.judging import MARKS, Effort, Judge, distance, mark_for, steps_between
from trellis.study.tactics import Stopped

FORMAT = 1
_NEGLIGIBLE = 1e-6  # The precision of an exact table
_JUMP = MARKS["blunder"]  # What a search must have failed to foresee to be made deeper
_DEEPEST = 2
_WORTH_SAYING = MARKS["inaccuracy"] / 2  # Of the loss that a turn's other decisions add


class _Error(NamedTuple):
    loss: float
    before: Position
    played: Position
    best: Position


class Turn(NamedTuple):
    """One turn with the chance steps in it. Values are expected scores of `player`."""

    number: int
    player: str
    start: int  # How many steps of the record come before it
    steps: tuple[str, ...]
    before: float
    after: float
    loss: float
    luck: float
    mark: str | None
    better: tuple[str, ...]  # The turn as it should have begun; empty if nothing was lost
    agrees_for: int  # How many steps at the start of `better` come before the costliest decision
    exact: bool  # All its figures are.
    after_exact: bool  # `after` is, as when a blunder ends in a proof.
    words: str = ""
    values: Mapping[str, float] = {}  # Each player's, after it
    by_errors: Mapping[str, float] = {}  # What its errors, and its luck, did to each player's value
    by_luck: Mapping[str, float] = {}
    decisions: int = 0  # That left a choice
    deepened: int = 0  # How many times its searches were made deeper
    # Only a marked turn has the rest.
    better_words: str = ""  # From the costliest decision on
    faulty: int | None = None  # The index of the step at which the value fell most
    kind: str | None = None  # Of mistake
    why: str = ""
    refutation: tuple[str, ...] = ()  # Follows the whole turn.
    facts: tuple[Fact, ...] = ()  # Their lines begin at the costliest decision.

    def to_dict(self) -> dict[str, Any]:
        lists = {name: list(getattr(self, name)) for name in ("steps", "better", "refutation")}
        return self._asdict() | lists | {"facts": [fact.to_dict() for fact in self.facts]}


class Total(NamedTuple):
    """One player's game: `start + luck - errors + gifts + unexplained = end`."""

    start: float
    end: float
    errors: float
    luck: float  # From the rolls and draws of all sides
    unexplained: float  # Where the search changed its mind; 0 if all values are exact
    marks: dict[str, int]
    gifts: float = 0.0  # From the errors of the others


class Review(NamedTuple):
    """A record's turns, as far as they have been reviewed."""

    position: Position  # At the end of the record
    start: float  # The first player's expected score before the first step
    turns: tuple[Turn, ...]
    starts: Mapping[str, float] = {}  # Each player's
    effort: Effort | None = None

    @property
    def fraction(self) -> float:
        """How much of the record is covered; below 1 while the review runs, or if it was stopped."""
        steps = len(self.position.history)
        return sum(len(turn.steps) for turn in self.turns) / steps if steps else 1.0

    @property
    def exact(self) -> bool:
        return bool(self.turns) and all(turn.exact for turn in self.turns)

    @property
    def values(self) -> list[float]:
        """The first player's expected score at the start and after each turn."""
        return self.values_of(self.position.players[0])

    @property
    def costliest(self) -> list[Turn]:
        """The marked turns, from the worst down."""
        return sorted((turn for turn in self.turns if turn.mark), key=lambda turn: -turn.loss)

    def before(self, turn: Turn) -> Position:
        """The position at a turn's costliest decision."""
        return rewind(self.position, Field(turn.start + turn.agrees_for, "turn"))

    def values_of(self, player: str) -> list[float]:
        """A player's expected score at the start and after each turn. An older review holds only one player's."""
        start = self.starts.get(player, self.start if player == self.position.players[0] else 1 - self.start)
        afters = (
            turn.values.get(player, turn.after if turn.player == player else 1 - turn.after) for turn in self.turns
        )
        return [start, *afters]

    def total(self, player: str) -> Total:
        own = [turn for turn in self.turns if turn.player == player]
        other = [turn for turn in self.turns if turn.player != player]
        values = self.values_of(player)
        errors = sum((turn.loss for turn in own), 0.0)
        gifts = sum((turn.by_errors.get(player, turn.loss) for turn in other), 0.0)
        luck = sum((turn.luck for turn in own), 0.0) + sum(turn.by_luck.get(player, -turn.luck) for turn in other)
        marks = {mark: sum(turn.mark == mark for turn in own) for mark in reversed(MARKS)}
        return Total(
            values[0], values[-1], errors, luck, values[-1] - (values[0] + luck - errors + gifts), marks, gifts
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "game": self.position.game,
            "result": self.position.result,
            "complete": self.fraction == 1,
            "exact": self.exact,
            "effort": self.effort and self.effort.to_dict(),
            "values": self.values,
            "turns": [turn.to_dict() for turn in self.turns],
            "costliest": [turn.number for turn in self.costliest],
            "players": {player: self.total(player)._asdict() for player in self.position.players},
        }


def review(
    position: Position,
    *,
    effort: str = "normal",
    engine: str = "auto",
    time: float | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    threads: int | None = None,
    memory: int | None = None,
    seed: int = 0,
    weights: str | os.PathLike[str] | None = None,
    stop: Event | None = None,
    progress: Callable[[Review], None] | None = None,
) -> Review:
    """Review the steps that led to a position. Without `time` and `threads`, every run gives the same figures.

    `effort` is quick, normal or deep. Any limits take its place; they are for each search, and a turn takes a few.
    `progress` gets the review so far after each turn. Setting `stop` returns the turns that were finished.
    """
    unwrap(position)
    origin = origin_of(position)
    turns = [[step.token for step in turn] for turn in turns_of(origin, position.history)]
    judge = Judge(
        origin, effort=effort, engine=engine, time=time, nodes=nodes, depth=depth, threads=threads, memory=memory,
        seed=seed, weights=weights, stop=stop,
    )  # fmt: skip
    judge.analysis(origin, even_if_stopped=True)

    def of(judged: Sequence[Turn]) -> Review:
        values = judge.values(origin)
        return Review(position, values[position.players[0]], tuple(judged), values, judge.effort)

    so_far, starts = of([]), [origin]
    with suppress(Stopped):
        for number, steps in enumerate(turns, start=1):
            starts.append(judge.play(starts[-1], steps))
            turn = _settled(judge, number, starts[-2], starts[-1])
            so_far = of(_revised(judge, [*so_far.turns, turn], starts))
            if progress is not None:
                progress(so_far)
    return so_far


def _settled(judge: Judge, number: int, start: Position, end: Position) -> Turn:
    """A turn, judged as deeply as it needs, with its reasons."""
    turn = _judged(judge, number, start, end)
    unforeseen = turn.after - (turn.before + turn.luck - turn.loss)
    doubtful = bool(turn.mark) or abs(unforeseen) >= _JUMP * judge.unit(start, turn.player)
    while doubtful and not turn.exact and turn.deepened < _DEEPEST:
        with judge.at_level(turn.deepened + 1):
            shallow, turn = turn, _judged(judge, number, start, end)
        doubtful = turn.mark is not None and turn.mark != shallow.mark
    return _explained(judge, turn, start, end) if turn.mark else turn


def _revised(judge: Judge, judged: list[Turn], starts: Sequence[Position]) -> list[Turn]:
    """The turns with what the latest has shown: each is judged again if its end is now proven, or has jumped."""
    for index in reversed(range(len(judged) - 1)):
        turn, start, end = judged[index], starts[index], starts[index + 1]
        after = judge.value(end, turn.player)
        jumped = not turn.deepened and abs(after - turn.after) >= _JUMP * judge.unit(start, turn.player)
        if turn.after_exact == judge.analysis(end).exact and not jumped:
            judged[index] = turn._replace(after=after, values=judge.values(end))
            break
        with judge.at_level(turn.deepened + jumped):
            turn = _judged(judge, turn.number, start, end)
        judged[index] = _explained(judge, turn, start, end) if turn.mark else turn
    return judged


def _judged(judge: Judge, number: int, start: Position, end: Position) -> Turn:
    player, steps = owner(start), steps_between(start, end)
    by_errors, by_luck = dict.fromkeys(start.players, 0.0), dict.fromkeys(start.players, 0.0)
    better: tuple[str, ...] = ()
    errors: list[_Error] = []
    here, worst, agrees_for, decisions, exact = start, _NEGLIGIBLE, 0, 0, True
    while (done := distance(start, here)) < len(steps):
        if here.chances():
            after = judge.play(here, [steps[done]])
            with judge.at_level(0):  # Luck is nobody's fault, and not worth a deeper search.
                _add(by_luck, _luck(judge, here, after))
                exact &= judge.analysis(here).exact and judge.analysis(after).exact
        else:
            after = judge.decision_end(here, end)
            lost, best = judge.loss(here, after)
            _add(by_errors, _errors(judge, player, lost, after, best))
            decisions += len(here.moves()) > 1 or distance(here, after) > 1
            exact &= judge.analysis(here).exact and judge.analysis(after).exact
            errors.append(_Error(lost, here, after, best))
            if lost > worst:
                worst, better, agrees_for = lost, steps_between(start, best), done
        here = after
    loss = 0.0 - by_errors[player]
    with judge.at_level(0):
        before, values, after_exact = judge.value(start, player), judge.values(end), judge.analysis(end).exact
        mark = mark_for(loss / judge.unit(start, player))
        aside = _lesser_errors(errors, judge.unit(start, player)) if mark else ""
    return Turn(
        number, player, len(start.history), steps, before, values[player], loss, by_luck[player], mark,
        better, agrees_for, exact, after_exact, turn_words(start, steps), values, by_errors, by_luck, decisions,
        judge.level, why=aside,
    )  # fmt: skip


def _lesser_errors(errors: Sequence[_Error], unit: float) -> str:
    """The reasons are about a turn's costliest decision. This accounts for the rest of its loss."""
    others = sorted(errors, key=lambda error: -error.loss)[1:]
    rest = sum(error.loss for error in others)
    if rest < _WORTH_SAYING * unit:
        return ""
    loss, before, *ends = others[0]
    played, best = (turn_words(before, steps_between(before, end)) for end in ends)
    cost = change_words(before, owner(before), -rest)
    source = "chiefly from" if rest - loss > _NEGLIGIBLE else "from"
    return f"The rest of the loss ({cost}) comes {source} another choice in this turn: {played}. Better there: {best}."


def _luck(judge: Judge, before: Position, after: Position) -> dict[str, float]:
    """Two players get the outcomes' values from one search, which are the better for comparing."""
    if not is_duel(judge.rules):
        return {player: judge.value(after, player) - judge.value(before, player) for player in before.players}
    found = judge.analysis(before)
    values = {row.move: row.value for row in found.moves}
    gain = values[after.history[-1]] - sum(odds * values[token] for token, odds in before.chances().items())
    return {player: gain if player == found.player else -gain for player in before.players}


def _errors(judge: Judge, mover: str, lost: float, played: Position, best: Position) -> dict[str, float]:
    if is_duel(judge.rules) or not lost:
        return {player: -lost if player == mover else lost for player in played.players}
    return {player: judge.value(played, player) - judge.value(best, player) for player in played.players} | {
        mover: -lost
    }


def _add(sums: dict[str, float], changes: Mapping[str, float]) -> None:
    for player, change in changes.items():
        sums[player] += change


def _explained(judge: Judge, turn: Turn, start: Position, end: Position) -> Turn:
    before, advice = judge.play(start, turn.steps[: turn.agrees_for]), turn.better[turn.agrees_for :]
    played, better = judge.decision_end(before, end), judge.play(before, advice)
    facts, refutation = reasons.criticism(judge, before, played, end, better)
    return turn._replace(
        better_words=turn_words(before, advice),
        faulty=turn.agrees_for + _faulty_step(judge, before, played),
        kind=reasons.kind_of_mistake(before, played, better, facts),
        why=f"{reasons.why(facts)} {turn.why}".rstrip(),
        refutation=refutation,
        facts=tuple(facts),
    )


def _faulty_step(judge: Judge, before: Position, played: Position) -> int:
    """The index of the step of a decision after which its player can expect the least, against the step before."""
    path = [before]
    for step in steps_between(before, played):
        path.append(judge.play(path[-1], [step]))
    values = [judge.value(position, owner(before)) for position in path]
    return max(range(len(path) - 1), key=lambda index: values[index] - values[index + 1])
