"""What the page shows of a position, and of an analysis. Values are the first player's."""

from itertools import takewhile
from typing import Any

from trellis.analysis import Analysis, RankedMove
from trellis.draw.marks import last_turn_highlights, scene_of, turn_marks
from trellis.draw.scene import Scene, Step
from trellis.draw.shapes import Shape
from trellis.games.rules import CHANCE
from trellis.position import Position, unwrap
from trellis.web.records import steps_from
from trellis.wording import outcome

_LONGEST_LINE = 14


def position_view(position: Position) -> dict[str, Any]:
    rules, state = unwrap(position)
    scene = scene_of(rules, state)
    described, chances = scene.steps if scene else {}, position.chances()
    return {
        "status": (outcome(position.result) if position.result else f"{position.to_move} to move").capitalize(),
        "note": rules.ending(state) if position.result else scene and scene.note,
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


def estimate_view(position: Position, analysis: Analysis) -> dict[str, Any]:
    value = _for_first(position, analysis, analysis.value)
    return {"value": value, "exact": analysis.exact, "seconds": analysis.seconds}


def analysis_view(position: Position, analysis: Analysis) -> dict[str, Any]:
    lines = [_line(position, move) | {"value": _for_first(position, analysis, move.value)} for move in analysis.moves]
    effort = {"engine": analysis.engine, "depth": analysis.depth, "nodes": analysis.nodes}
    return estimate_view(position, analysis) | effort | {"lines": lines}


def _for_first(position: Position, analysis: Analysis, value: float) -> float:
    return value if analysis.player == position.players[0] else 1 - value


def _line(position: Position, move: RankedMove) -> dict[str, Any]:
    steps = steps_from(position, move.line[:_LONGEST_LINE])
    turn = [step["token"] for step in takewhile(lambda step: step["actor"] == steps[0]["actor"] != CHANCE, steps)]
    return {
        "exact": move.exact,
        "endsIn": move.ends_in,
        "steps": steps,
        "turn": len(turn),
        "marks": turn_marks(position, turn, "currentColor"),
        "firstMark": turn_marks(position, turn[:1], "currentColor"),
    }
