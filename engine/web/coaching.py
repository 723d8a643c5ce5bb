"""What the page asks of the coach: reviews, reasons, threats and puzzles. Nodes bound them, so their answers repeat."""

import threading
from collections.abc import Sequence
from typing import Any

from trellis.draw.marks import turn_marks
from trellis.rules.narration import ending_words, turn_words
from trellis.rules.position import Position, from_document, owner, unwrap
from trellis.study import judging, reasons, reviewing
from trellis.study.facts import sentence
from trellis.study.puzzle import Puzzle
from trellis.study.puzzling import puzzles
from trellis.study.review_words import explanation, totals, verdict
from trellis.web.records import Replay, position_after, steps_from, to_page
from trellis.web.rulebook import board_view
from trellis.web.streaming import Report
from trellis.web.view import ANY_COLOR, decision_in, values_view

EFFORTS = [(name, name.capitalize()) for name in judging.EFFORTS]
USUAL_EFFORT = "normal"
_WORTH = 0.25  # The seconds of analysis that a review's value ranks with
_FAULTS = ("allows-win", "allows-gain", "ignores-threat", "reply")  # The kinds of fact that give no better turn away

Steps = Sequence[str]


class Coach:
    """`time` bounds the search for a puzzle."""

    def __init__(self, time: float, memory: int | None) -> None:
        self._time = time
        self._memory = memory

    def review(self, game: Position, effort: str, stop: threading.Event, report: Report) -> None:
        remarks: dict[object, dict[str, Any]] = {}

        def progress(so_far: reviewing.Review) -> None:
            report(_review_view(so_far, remarks))

        reviewing.review(game, effort=effort, memory=self._memory, stop=stop, progress=progress)

    def reasons(self, position: Position, turn: Steps, best: Steps, stop: threading.Event, report: Report) -> None:
        """The analysis has searched deeper, so its best turn is taken as given and its values and replies stand."""
        found = reasons.explain(position, turn, better=best, effort="quick", memory=self._memory, stop=stop)
        report({"why": reasons.why(fact for fact in found.facts if fact.kind not in ("value", "reply"))})

    def threat(self, position: Position, stop: threading.Event, report: Report) -> None:
        fact = reasons.threat(position, memory=self._memory, stop=stop)
        if fact is None:
            report({"text": "No threat was found", "why": "Nothing is about to be won, taken or scored."})
        else:
            waited = position_after(position, fact.line[: fact.start])
            marks = turn_marks(waited, decision_in(waited, fact.line[fact.start :]), ANY_COLOR)
            report({"text": f"A threat to {owner(position)}", "why": fact.text, "marks": marks})

    def judge(self, position: Position, turn: Steps, effort: str, stop: threading.Event, report: Report) -> None:
        found = reasons.explain(position, turn, effort=effort, memory=self._memory, stop=stop)
        grade = (found.mark or ("good enough" if found.loss else "the best turn found")).capitalize()
        better = f" Better: {found.better_words}." if found.mark else ""
        view = {
            "mark": found.mark,
            "text": f"{grade}: {found.words}",
            "why": found.why + better,
            "fault": _fault(found),
        }
        report(view | {"from": len(position.history), "better": steps_from(position, found.better)})

    def attempt(self, puzzle: Puzzle, turn: Steps, stop: threading.Event, report: Report) -> None:
        """The reasons against a wrong turn would give the right one away, so it gets only its refutation."""
        status, why, refutation = puzzle.check(turn, stop=stop)
        after = position_after(puzzle.position, turn)
        if status != "solved":
            ending = ending_words(position_after(after, refutation))
            parts = [refutation and f"it is met by this: {turn_words(after, refutation)}", ending]
            why = " ".join(sentence(part) for part in parts if part) or "There is a better turn."
        report({"solved": status == "solved", "words": turn_words(puzzle.position, turn), "why": why})

    def puzzle(self, start: Position, seed: int, stop: threading.Event, report: Report) -> None:
        deadline = threading.Timer(self._time, stop.set)
        deadline.start()
        try:
            for puzzle in puzzles(start, 1, seed=seed, memory=self._memory, stop=stop):
                report({"game": to_page(from_document(puzzle.to_dict(), type(unwrap(start)[0])))})
        finally:
            deadline.cancel()


def _fault(found: reasons.Explanation) -> str:
    faults = (fact for fact in found.facts if fact.kind in _FAULTS or (fact.kind, fact.line) == ("ends", found.steps))
    return reasons.why(faults) or "There is a clearly better turn."


def comparison_view(position: Position, turns: Sequence[Steps]) -> dict[str, Any]:
    """A board, and for each of some turns its words and its arrows."""

    def turn_view(turn: Steps) -> dict[str, Any]:
        marks = turn_marks(position, turn, ANY_COLOR)
        return {"words": turn_words(position, turn), "marks": marks, "steps": steps_from(position, turn)}

    return board_view(position) | {"turns": list(map(turn_view, turns))}


def _review_view(review: reviewing.Review, known: dict[object, dict[str, Any]]) -> dict[str, Any]:
    """All of a review so far, since a later turn can revise an earlier one. A `step` counts steps from the start."""
    rules, replay = unwrap(review.position)[0], Replay(review.position)
    points = [(0, review.starts, review.turns[0].exact)]
    points += [(turn.start + len(turn.steps), turn.values, turn.after_exact) for turn in review.turns]
    remarks = []
    for turn in (turn for turn in review.turns if turn.mark):
        key = turn.number, turn.loss, turn.why
        remarks.append(known.get(key) or known.setdefault(key, _remark(review, turn, replay)))
    return {
        "fraction": review.fraction,
        "report": {"totals": totals(review), "explanation": explanation(review)},
        "estimates": [
            values_view(rules, values) | {"step": step, "exact": exact, "seconds": _WORTH}
            for step, values, exact in points
        ],
        "remarks": remarks,
        "remark": remarks[-1] if review.turns[-1].mark else None,
    }


def _remark(review: reviewing.Review, turn: reviewing.Turn, replay: Replay) -> dict[str, Any]:
    decision = turn.start + turn.agrees_for
    before, rest = replay.advance_to(decision), turn.steps[turn.agrees_for :]
    played = decision_in(before, rest)
    return {
        "step": turn.start + (turn.faulty or 0) + 1,
        "number": turn.number,
        "mark": turn.mark,
        "loss": turn.loss,
        "text": f"{verdict(review, turn)}. Better: {turn.better_words}.",
        "why": turn.why,
        "from": decision,
        "played": {"tokens": played, "words": turn_words(before, played)},
        "better": steps_from(before, turn.better[turn.agrees_for :]),
        "refutation": steps_from(before, [*rest, *turn.refutation]) if turn.refutation else [],
    }
