"""What the page shows of a position and of an analysis.

`value` is the first player's. `values` has each player's, where a member of a team has the whole team's share.
"""

from collections.abc import Container, Mapping, Sequence
from itertools import takewhile
from typing import Any

from trellis.base.errors import PositionError, quote
from trellis.base.fields import Field
from trellis.draw.marks import last_turn_highlights, scene_of, turn_marks
from trellis.rules.contract import CHANCE, Rules, is_for_points, sides_of
from trellis.rules.guide import guide_of
from trellis.rules.narration import ending_words, line_words, prompt, step_words, turn_words
from trellis.rules.narrator import doing
from trellis.rules.position import Position, origin_of, owner, unwrap
from trellis.rules.scene import Scene, Step
from trellis.rules.shapes import Shape, group, polygon
from trellis.rules.trail import trail
from trellis.search.analysis import Analysis, RankedMove
from trellis.web.records import Replay, position_after, steps_from

TOP = 3  # Lines of an analysis
ANY_COLOR = "currentColor"  # The page gives marks their colours.
_LONGEST_LINE = 24


def position_view(position: Position) -> dict[str, Any]:
    rules, state = unwrap(position)
    scene, returns = scene_of(rules, state), position.returns
    described, chances = scene.steps if scene else {}, position.chances()

    def step_view(token: str) -> dict[str, Any]:
        step = described.get(token, Step())
        words = None if step.cells or step.label else step_words(position, token)
        return {"token": token, "probability": chances.get(token), "words": words, **step._asdict()}

    status = _status(position)
    ending = (ending_words(position) or "").removeprefix(status).lstrip(":, ")
    return {
        "status": status[:1].upper() + status[1:],
        "note": (ending[1:-1] if ending.startswith("(") else ending) if returns else scene and scene.note,
        "prompt": prompt(position),
        "actor": rules.core.turn_of(state),
        "owner": rules.core.owner_of(state),
        "score": rules.core.result_of(state),
        "estimate": returns and values_view(rules, returns) | {"exact": True, "seconds": 0},
        "winners": sides_of(rules).get(position.result or "", ()),
        "revision": rules.revision,
        "editable": rules.editor(state) is not None,
        "diagram": None if scene else str(position),
        "scene": scene and scene_view(scene, last_turn_highlights(position), decisive_marks(position)),
        "steps": list(map(step_view, position.moves())),
    }


def _status(position: Position) -> str:
    if position.chances():
        return "chance decides"
    if len(position.players) == 1:
        return "game over" if position.result else "your move"
    if position.result is None:
        return f"{owner(position)} to move"
    return "the game is drawn" if position.result == "draw" else doing(position.result, "win")


def scene_view(scene: Scene, highlights: Sequence[Shape] = (), marks: Sequence[Shape] = ()) -> dict[str, Any]:
    return {
        "size": (scene.width, scene.height),
        "colors": scene.colors,
        "turnable": scene.turnable,
        "shape": group(scene.shape(highlights), *marks),
        "cells": [(name, cell.center, cell.corners) for name, cell in scene.cells.items()],
        "panels": scene.panels,
    }


def decisive_marks(position: Position) -> list[Shape]:
    """A frame round each cell that shows how the game has ended."""
    rules, state = unwrap(position)
    if not (position.result and position.history and (scene := scene_of(rules, state))):
        return []
    *_, last = trail(origin_of(position), position.history)
    cells = [scene.cells[name] for name in guide_of(rules).decisive(last.state, last.move) if name in scene.cells]
    strokes = ("#ffffff", 0.13), ("#0e9f6e", 0.08)
    return [polygon(cell.corners, "none", *stroke) for stroke in strokes for cell in cells]


def cell_in(cells: Container[str], name: Field) -> str:
    if name.text() not in cells:
        name.fail(f"the board has no cell {quote(name.value)}")
    return name.text()


def refusal_view(position: Position, clicks: Field) -> dict[str, str]:
    """Why clicks begin no step."""
    rules, state = unwrap(position)
    scene = scene_of(rules, state)
    cells = [cell_in(scene.cells if scene else (), click) for click in clicks.items(20)]
    if not cells or position.result:
        raise PositionError("there is no click to explain")
    if position.chances():
        return {"text": f"chance comes first: {prompt(position)}"}
    general = f"no step goes from {cells[0]} to {cells[-1]}" if cells[1:] else f"no step begins on {cells[0]}"
    return {"text": guide_of(rules).objection(state, cells) or f"{general}; {prompt(position)}"}


def words_view(origin: Position, tokens: Sequence[str], skip: int) -> list[str]:
    """The words of each step of a line after so many. A chance step has those of the run of chance up to it."""
    rules = unwrap(origin)[0]
    try:
        by_chance = [rules.core.turn_of(step.state) == CHANCE for step in trail(origin, tokens)]
        begin = skip
        while 0 < begin < len(by_chance) and by_chance[begin] and by_chance[begin - 1]:
            begin -= 1
        words, replay = list[str](), Replay(position_after(origin, tokens))
        for turn in line_words(replay.advance_to(begin), tokens[begin:]):
            for steps, whole in turn.phrases:
                done = begin + len(words)
                words += [turn_words(replay.advance_to(done), steps[:length]) for length in range(1, len(steps))]
                words.append(whole)
    except PositionError:  # The view of the step at fault will say why. Until then its token does.
        return []
    return words[skip - begin :]


def values_view(rules: Rules, values: Mapping[str, float]) -> dict[str, Any]:
    scaled = [_with_team(rules, player, values[player]) for player in rules.players]
    return {"value": scaled[0], "values": scaled}


def _with_team(rules: Rules, player: str, value: float) -> float:
    team = next((team for team in rules.teams.values() if player in team), (player,))
    return value if is_for_points(rules) else value * len(team)


def estimate_view(position: Position, analysis: Analysis) -> dict[str, Any]:
    return values_view(unwrap(position)[0], analysis.values) | {"exact": analysis.exact, "seconds": analysis.seconds}


def analysis_view(position: Position, analysis: Analysis) -> dict[str, Any]:
    lines = [_line(position, move) for move in [move for move in analysis.moves if not move.same_as][:TOP]]
    effort = {"engine": analysis.engine, "depth": analysis.depth, "nodes": analysis.nodes}
    return estimate_view(position, analysis) | effort | {"lines": lines}


def decision_in(position: Position, tokens: Sequence[str]) -> list[str]:
    """The tokens up to the first step of chance or of another player. One who plays alone decides a step at a time."""
    steps = steps_from(position, tokens[: 1 if len(position.players) == 1 else None])
    return [step["token"] for step in takewhile(lambda step: step["actor"] == steps[0]["actor"] != CHANCE, steps)]


def _line(position: Position, move: RankedMove) -> dict[str, Any]:
    """Its `values` hold only that of the player whose turn it is."""
    rules, state = unwrap(position)
    tokens, seat = move.line[:_LONGEST_LINE], rules.core.owner_of(state)
    turn, scene = decision_in(position, tokens), scene_of(rules, state)
    cells = scene.steps.get(move.move, Step()).cells if scene else ()
    phrases, length = [], 0
    for phrase in (phrase for said in line_words(position, tokens) for phrase in said.phrases):
        length += len(phrase.steps)
        phrases.append({"words": phrase.words, "length": length})
    return {
        "value": 1 - move.value if seat else move.value,
        "values": {seat: _with_team(rules, rules.players[seat], move.value)},
        "exact": move.exact,
        "endsIn": move.ends_in,
        "steps": steps_from(position, tokens),
        "phrases": phrases,
        "turn": len(turn),
        "cell": cells[-1] if cells else None,
        "marks": turn_marks(position, turn, ANY_COLOR),
        "firstMark": turn_marks(position, turn[:1], ANY_COLOR, icons=False),
    }
