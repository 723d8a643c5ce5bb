"""What the page shows of a position, an analysis and a review. Values are the first player's."""

from collections.abc import Container
from itertools import takewhile
from typing import Any

from trellis.base.errors import quote
from trellis.base.fields import Field
from trellis.draw.marks import last_turn_highlights, scene_of, turn_marks
from trellis.rules.contract import CHANCE, how_ended
from trellis.rules.position import Position, unwrap
from trellis.rules.scene import Scene, Step
from trellis.rules.shapes import Shape
from trellis.rules.wording import outcome, points
from trellis.search.analysis import Analysis, RankedMove
from trellis.study.review_words import explanation, totals
from trellis.study.reviewing import SECONDS, Review, Turn
from trellis.web.records import Replay, steps_from

_LONGEST_LINE = 14


def position_view(position: Position) -> dict[str, Any]:
    rules, state = unwrap(position)
    scene = scene_of(rules, state)
    described, chances = scene.steps if scene else {}, position.chances()
    return {
        "status": (outcome(position.result) if position.result else f"{position.to_move} to move").capitalize(),
        "note": how_ended(rules, state) if position.result else scene and scene.note,
        "actor": rules.core.turn_of(state),
        "owner": rules.core.owner_of(state),
        "score": rules.core.result_of(state),
        "editable": rules.editor(state) is not None,
        "diagram": None if scene else str(position),
        "scene": scene and scene_view(scene, last_turn_highlights(position)),
        "steps": [
            {"token": token, "probability": chances.get(token), **described.get(token, Step())._asdict()}
            for token in position.moves()
        ],
    }


def scene_view(scene: Scene, highlights: list[Shape]) -> dict[str, Any]:
    return {
        "size": (scene.width, scene.height),
        "colors": scene.colors,
        "turnable": scene.turnable,
        "shape": scene.shape(highlights),
        "cells": [(name, cell.center, cell.corners) for name, cell in scene.cells.items()],
        "panels": scene.panels,
    }


def cell_in(cells: Container[str], name: Field) -> str:
    if name.text() not in cells:
        name.fail(f"the board has no cell {quote(name.value)}")
    return name.text()


def estimate_view(position: Position, analysis: Analysis) -> dict[str, Any]:
    value = _for_first(position, analysis, analysis.value)
    return {"value": value, "exact": analysis.exact, "seconds": analysis.seconds}


def analysis_view(position: Position, analysis: Analysis) -> dict[str, Any]:
    lines = [_line(position, move) | {"value": _for_first(position, analysis, move.value)} for move in analysis.moves]
    effort = {"engine": analysis.engine, "depth": analysis.depth, "nodes": analysis.nodes}
    return estimate_view(position, analysis) | effort | {"lines": lines}


def review_view(review: Review, replay: Replay) -> dict[str, Any]:
    """The totals so far, and what the latest turn adds. A `step` is a number of steps from the start."""
    turn = review.turns[-1]
    start = {"step": 0, "value": review.start, "exact": review.turns[0].exact}
    latest = {"step": turn.start + len(turn.steps), "value": review.values[-1], "exact": turn.after_exact}
    return {
        "fraction": review.fraction,
        "report": {"totals": totals(review), "explanation": explanation(review)},
        "estimates": [point | {"seconds": SECONDS} for point in (start, latest)],
        "remark": turn.mark and _remark(replay, turn),
    }


def _remark(replay: Replay, turn: Turn) -> dict[str, Any]:
    decision = turn.start + turn.agrees_for
    before = replay.advance_to(decision)
    played = _own_turn(steps_from(before, turn.steps[turn.agrees_for :]))
    better = turn.better[turn.agrees_for :]
    return {
        "step": decision + len(played),
        "mark": turn.mark,
        "text": f"{str(turn.mark).capitalize()} by {turn.player} ({points(-turn.loss)}). Better: {' '.join(better)}",
        "from": decision,
        "better": steps_from(before, better),
    }


def _own_turn(steps: list[dict[str, Any]]) -> list[str]:
    """The tokens up to the first step of chance or of the other player."""
    return [step["token"] for step in takewhile(lambda step: step["actor"] == steps[0]["actor"] != CHANCE, steps)]


def _for_first(position: Position, analysis: Analysis, value: float) -> float:
    return value if analysis.player == position.players[0] else 1 - value


def _line(position: Position, move: RankedMove) -> dict[str, Any]:
    steps = steps_from(position, move.line[:_LONGEST_LINE])
    turn = _own_turn(steps)
    return {
        "exact": move.exact,
        "endsIn": move.ends_in,
        "steps": steps,
        "turn": len(turn),
        "marks": turn_marks(position, turn, "currentColor"),
        "firstMark": turn_marks(position, turn[:1], "currentColor", icons=False),
    }
