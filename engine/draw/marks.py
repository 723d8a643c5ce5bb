"""What is drawn on a scene to show steps: arrows for those to come, highlights for those just played."""

import math
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from trellis.rules.contract import CHANCE, Rules
from trellis.rules.position import Position, origin_of, unwrap
from trellis.rules.scene import Cell, Scene, Step
from trellis.rules.shapes import ORIGIN, Point, Shape, circle, group, place, polygon, text
from trellis.rules.trail import trail

ADVICE = "#0a64c2"
_HALO = "#ffffff"
_DISC = "#cfe0f3"
_HIGHLIGHT = "#ffd83d"


@lru_cache(maxsize=64)
def scene_of(rules: Rules, state: bytes) -> Scene | None:
    """A game's scene, with a colour for each player. It is shared between callers: do not draw on it."""
    scene = rules.scene(state)
    if scene and len(scene.colors) < len(rules.players):
        from trellis.kit.icons import colors_of

        scene.colors = colors_of(rules.players, scene.colors)
    return scene


def turn_marks(position: Position, tokens: Iterable[str], color: str = ADVICE, *, icons: bool = True) -> Shape:
    """An arrow or a ring for each of some steps played in a row, numbered if there are several."""
    rules = unwrap(position)[0]
    placed: list[tuple[Scene, Step]] = []
    for state, token, _ in trail(position, tokens):
        scene = scene_of(rules, state)
        if scene and (step := scene.steps.get(token)) and step.cells:
            placed.append((scene, step if icons else step._replace(icon=None)))

    marks = [_mark(scene, step, color) for scene, step in placed]
    if len(placed) > 1:
        marks += (_badge(_beside(*where), str(number), color) for number, where in enumerate(placed, start=1))
    return group(*marks)


def last_turn_highlights(position: Position) -> list[Shape]:
    """A tint on each cell that the latest turn touched; on those of the turn before, if it has not touched one yet."""
    rules, state = unwrap(position)
    core = rules.core
    actions = (step for step in trail(origin_of(position), position.history) if core.turn_of(step.state) != CHANCE)
    turns = [(player, list(steps)) for player, steps in groupby(actions, lambda step: core.turn_of(step.state))]
    touched: dict[str, Cell] = {}
    for player, steps in reversed(turns[-2:]):
        for before, token, _ in steps:
            if (scene := scene_of(rules, before)) and (step := scene.steps.get(token)):
                touched |= {name: scene.cells[name] for name in step.arrow or step.cells}
        if touched or player != core.owner_of(state):
            break
    return [group(*(polygon(cell.corners, _HIGHLIGHT) for cell in touched.values()), opacity=0.55)] if touched else []


def _mark(scene: Scene, step: Step, color: str) -> Shape:
    target = scene.cells[step.cells[-1]].center
    shapes: list[Shape] = []
    if step.icon:  # Small and on a disc, so that nobody takes it for a piece that is there
        shapes += circle(target, 0.38, _DISC), place(target, step.icon, scale=0.7)
    if step.arrow:
        start, end = (scene.cells[name].center for name in step.arrow)
        shapes.append(_arrow(start, end, color, short=bool(step.sign or step.icon)))
    else:
        radius = 0.38 if step.icon else 0.45
        shapes += circle(target, radius, stroke=_HALO, width=0.1), circle(target, radius, stroke=color, width=0.065)
    if step.sign:
        shapes.append(_badge(target, step.sign, color, 1.25))
    return group(*shapes)


def _beside(scene: Scene, step: Step) -> Point:
    """Where a step's number hides neither its arrow nor what it adds."""
    if not step.arrow:
        x, y = scene.cells[step.cells[-1]].center
        return x + 0.34, y - 0.32
    start, (x, y) = (scene.cells[name].center for name in step.arrow)
    angle = math.atan2(y - start[1], x - start[0]) + 0.62 * math.pi
    return x + 0.44 * math.cos(angle), y + 0.44 * math.sin(angle)


def _arrow(start: Point, end: Point, color: str, short: bool) -> Shape:
    """A `short` arrow leaves room for something at its end."""
    tip = math.dist(start, end) - (0.22 if short else -0.05)
    side = [(0.22, 0.085), (tip - 0.36, 0.085), (tip - 0.36, 0.25)]
    outline = [*side, (tip, 0), *((x, -y) for x, y in reversed(side))]
    angle = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
    return place(start, polygon(outline, color, _HALO, 0.035), angle=angle)


def _badge(center: Point, character: str, color: str, scale: float = 1) -> Shape:
    disc = circle(ORIGIN, 0.19, color, _HALO, 0.035)
    return place(center, disc, text(ORIGIN, character, 0.26, _HALO, bold=True), scale=scale)
