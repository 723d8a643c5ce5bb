"""A puzzle: a position with the one turn that solves it. It is stored as a position file, with the rest in `info`."""

from collections import Counter
from collections.abc import Iterable
from threading import Event
from typing import Any, NamedTuple

from trellis.base.errors import counted, printable
from trellis.base.fields import Field
from trellis.rules.narration import still_deciding, turn_words
from trellis.rules.position import Position, from_document, owner, play_moves, unwrap
from trellis.study.facts import sentence
from trellis.study.judging import distance, steps_between
from trellis.study.reasons import explain, play_steps
from trellis.study.reviewing import Review

GRADES = {"hard": 4.5, "medium": 3.0, "easy": 0.0}  # The least difficulty of each


class Verdict(NamedTuple):
    status: str  # solved, unfinished or wrong
    why: str = ""
    refutation: tuple[str, ...] = ()


class Puzzle(NamedTuple):
    """docs/puzzles.md says what is proven of each kind, and how the difficulty is reckoned."""

    position: Position
    solution: tuple[str, ...]  # Up to the end of the turn or the next chance step
    line: tuple[str, ...]  # Begins with `solution`. That of a proven puzzle ends the game.
    why: str
    difficulty: float | None = None
    wins_in: int | None = None  # Steps of all players, against the longest defence
    horizon: int | None = None  # No other turn wins within so many steps. None if none wins at all.
    margin: float | None = None  # Without a proof: the solution's value less that of the next best, or of `played`
    played: tuple[str, ...] = ()  # The mistake that was made here in a game

    @property
    def proven(self) -> bool:
        return self.wins_in is not None

    @property
    def grade(self) -> str | None:
        return next((name for name, least in GRADES.items() if self.difficulty and self.difficulty >= least), None)

    @property
    def task(self) -> str:
        player = owner(self.position).capitalize()
        if self.wins_in is None:
            better = f"something better than this: {turn_words(self.position, self.played)}"
            return f"{player} to play. Find {better if self.played else 'the best turn'}"
        at_once = self.wins_in == len(self.solution)
        return f"{player} to play and win {'in this turn' if at_once else 'in ' + counted(self.wins_in, 'step')}"

    @property
    def words(self) -> str:
        return turn_words(self.position, self.solution)

    def check(self, steps: str | Iterable[str], stop: Event | None = None) -> Verdict:
        """Judge an answer. Any order of the solution solves it, as does, without a proof, a turn that is as good."""
        position, reached = self.position, play_steps(self.position, steps)
        goal, answer = play_moves(position, Field(self.solution)), steps_between(position, reached)
        if reached == goal or answer[: len(self.solution)] == self.solution:
            return Verdict("solved", self.why)
        rules, state = unwrap(position)
        unfinished = not distance(position, reached) or still_deciding(rules, state, unwrap(reached)[1])
        if unfinished and (not self.proven or _leads_to(reached, goal, Counter(self.solution) - Counter(answer))):
            return Verdict("unfinished")
        found = explain(position, answer, better=self.solution, stop=stop)
        if self.wins_in is not None and not found.mark:
            return Verdict("wrong", sentence(f"it does not win within {counted(self.wins_in, 'step')}"))
        if found.mark or answer == self.played:
            return Verdict("wrong", found.why, found.refutation)
        return Verdict("solved", f"By the search, that is as good as this: {self.words}.")

    def to_dict(self) -> dict[str, Any]:
        """A position file."""
        info: dict[str, Any] = {"task": self.task, "words": self.words, "grade": self.grade, "proven": self.proven}
        for name, value in self._asdict().items():
            if name != "position" and value not in (None, ()):
                info[name] = list(value) if isinstance(value, tuple) else value
        return self.position.to_dict() | {"info": info}


def read_puzzle(position: Position) -> Puzzle | None:
    """The puzzle in a position's `info`, if that has a `solution`."""
    info = position.to_dict().get("info")
    if not isinstance(info, dict) or "solution" not in info:
        return None
    fields = {name: Field(info.get(name), f"info.{name}") for name in Puzzle._fields}
    solution, line, played = (
        steps_between(position, play_moves(position, fields[name])) for name in ("solution", "line", "played")
    )
    if not solution or position.chances():
        fields["solution"].fail("expected the steps of a player's turn")
    why = "" if fields["why"].missing else printable(fields["why"].text())
    difficulty, margin = (
        None if fields[name].missing else fields[name].number(0, 1e9) for name in ("difficulty", "margin")
    )
    wins_in, horizon = (
        None if fields[name].missing else fields[name].integer(1, 999) for name in ("wins_in", "horizon")
    )
    return Puzzle(position, solution, line or solution, why, difficulty, wins_in, horizon, margin, played)


def mistakes(review: Review, player: str | None = None) -> list[Puzzle]:
    """A review's marked turns, or one side's, from the worst down."""
    found = []
    for turn in review.costliest:
        if player in (None, turn.player):
            position, better = review.before(turn), turn.better[turn.agrees_for :]
            played = turn.facts[-1].line  # The last fact is the value of the decision.
            why = f"In the game: {turn_words(position, played)}. {turn.why}"
            found.append(Puzzle(bare(position), better, better, why, margin=turn.loss, played=played))
    return found


def bare(position: Position) -> Position:
    """A position without the `info` of the game that it comes from."""
    return from_document(position.to_dict() | {"info": None}, type(unwrap(position)[0]))


def _leads_to(position: Position, goal: Position, steps: Counter[str]) -> bool:
    playable = steps.keys() & position.moves()
    return position == goal or any(_leads_to(position.play(step), goal, steps - Counter([step])) for step in playable)
