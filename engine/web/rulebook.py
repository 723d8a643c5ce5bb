"""A game's rules for the page: its own guide, and pictures of its moves and endings that random games supply."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from random import Random
from time import monotonic
from typing import Any

from trellis.draw.marks import last_turn_highlights, scene_of, turn_marks
from trellis.draw.picture import board_svg
from trellis.rules.contract import CHANCE, NOBODY, Rules, how_ended
from trellis.rules.guide import guide_of
from trellis.rules.narration import ending_words, step_words
from trellis.rules.position import Position, from_document, play_move, unwrap
from trellis.rules.shapes import group
from trellis.web.view import ANY_COLOR, decisive_marks

_GAMES, _GAMES_FOR_MOVES = 24, 2
_LONGEST_GAME = 600
_MOST_EXAMPLES = 9
_SECONDS = 3  # For rules that run as Python
_SETTLED = 8  # Steps after which a board is no longer bare


@lru_cache(maxsize=8)
def guide_view(rules: Rules) -> dict[str, Any]:
    guide, start = guide_of(rules), _start(rules)
    moves: dict[str, list[int]] = {}
    endings: dict[str, list[int]] = {}
    deadline = monotonic() + _SECONDS
    for seed in range(_GAMES):
        line, state = list[int](), rules.start()
        for state, move in _random_steps(rules, Random(seed)):
            if seed < _GAMES_FOR_MOVES and rules.core.turn_of(state) != CHANCE:
                kind = rules.kind_of(state, move)
                if len(moves.get(kind, ())) <= _SETTLED:
                    moves[kind] = [*line, move]
            line.append(move)
        if line and rules.core.turn_of(end := rules.core.after(state, line[-1])) == NOBODY:
            how = how_ended(rules, end)
            endings[how] = min(endings.get(how, line), line, key=len)
        if monotonic() > deadline:
            break
    examples = [_move_example(kind, start, line) for kind, line in list(moves.items())[: 2 * _MOST_EXAMPLES]]
    on_board = [example for example in examples if example["marks"].content]
    return {
        "goal": guide.goal(),
        "sections": guide.sections(),
        "legend": guide.legend(),
        "moves": (on_board or examples)[:_MOST_EXAMPLES],
        "endings": [_ending_example(how, _after(start, line)) for how, line in list(endings.items())[:_MOST_EXAMPLES]],
    }


@lru_cache(maxsize=64)
def thumbnail(rules: Rules) -> str:
    """A board early in a game, as SVG."""
    states = [state for state, _ in islice(_random_steps(rules, Random(0)), 3 * _SETTLED)]
    return board_svg(rules, states[-1] if states else rules.start())


def _start(rules: Rules) -> Position:
    return from_document({"game": rules.name, "options": rules.changed_options()}, type(rules))


def _random_steps(rules: Rules, rng: Random) -> Iterator[tuple[bytes, int]]:
    """A player picks by the game's priors, so that the pictures look like real games."""
    core, state = rules.core, rules.start()
    for _ in range(_LONGEST_GAME):
        if core.turn_of(state) == NOBODY:
            return
        if core.turn_of(state) == CHANCE:
            move = rng.choices(core.moves_of(state), core.odds_of(state))[0]
        else:
            priors = core.candidates_of(state)
            highest = max(priors.values())
            move = rng.choices(list(priors), [math.exp(prior - highest) for prior in priors.values()])[0]
        yield state, move
        state = core.after(state, move)


def _after(position: Position, moves: list[int]) -> Position:
    for move in moves:
        position = play_move(position, move)
    return position


def _move_example(kind: str, start: Position, line: list[int]) -> dict[str, Any]:
    before = _after(start, line[:-1])
    token = play_move(before, line[-1]).history[-1]
    words = f"{before.to_move}: {step_words(before, token)}"
    return {"title": kind, "words": words, "marks": turn_marks(before, [token], ANY_COLOR), **board_view(before)}


def _ending_example(how: str, end: Position) -> dict[str, Any]:
    return {"title": how, "words": ending_words(end), "marks": group(*decisive_marks(end)), **board_view(end)}


def board_view(position: Position) -> dict[str, Any]:
    """A position as a picture of its own."""
    if (scene := scene_of(*unwrap(position))) is None:
        return {"diagram": str(position)}
    highlights = last_turn_highlights(position) if position.result else []
    return {"size": (scene.width, scene.height), "board": scene.shape(highlights)}
