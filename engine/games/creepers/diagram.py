"""Creepers as plain text. Bright's vines are drawn with single lines and dark's with double ones.

A field is three characters wide, and one more lies between two fields. The upper level has a board of its own, beside
the lower one.
"""

from trellis.base.errors import counted
from trellis.games.creepers.board import Board, Tile
from trellis.games.creepers.notation import (
    COLOURS,
    FIELDS,
    FILES,
    LOWER,
    UPPER,
    WIDTH,
    beyond,
    listed,
    opposite,
)

_NORTH, _EAST, _SOUTH, _WEST = range(4)
# By colour and by the set of arms, with 1 for north, 2 for east, 4 for south and 8 for west.
_LINES = ("   └ │┌├ ┘─┴┐┤┬┼", "   ╚ ║╔╠ ╝═╩╗╣╦╬")
_LIFTS, _PIERCES, _STONES = "△▲", "◇◆", "○●"
_ARROWS = ("↑→↓←", "⇑⇒⇓⇐")
_KEY = (
    "bright: ─ vine  △ lift  ◇ pierce  ○ stone  → end    dark: ═ ▲ ◆ ● ⇒",
    "# wall  G greenhouse +2  1 2 sticks  L +5  B +3  W E +2  R = +1  ~ -1",
)


def diagram(board: Board) -> str:
    levels = [_level(board, level) for level in (LOWER, UPPER)]
    files = "".join(f" {file} " for file in FILES)
    lines = [f"    {'lower level':<{len(files)}}   upper level", f"   {files}   {files}"]
    lines += [f"{rank + 1:>2} {levels[LOWER][rank]}   {levels[UPPER][rank]}" for rank in reversed(range(WIDTH))]
    lines += [*_KEY, "", *_side(board, 0), *_side(board, 1), _mixed_patch(board), *_progress(board)]
    return "\n".join(line.rstrip() for line in lines)


def _level(board: Board, level: int) -> list[str]:
    """One line for each rank, from the first."""
    cells = [_cell(board, field, level) for field in range(len(FIELDS))]
    return ["".join(cells[start : start + WIDTH]) for start in range(0, len(FIELDS), WIDTH)]


def _cell(board: Board, field: int, level: int) -> str:
    if tile := board.tiles.get((field, level)):
        arms = _shown_arms(board, tile)
        line = _LINES[tile.colour]
        middle = {"lift": _LIFTS, "pierce": _PIERCES}.get(tile.shape, line[sum(1 << arm for arm in tile.arms)] * 2)
        west, east = (line[1 << _EAST | 1 << _WEST] if arm in arms else " " for arm in (_WEST, _EAST))
        return west + middle[tile.colour] + east
    # An empty level shows what a tile would find there: the ground, or on the upper level any support.
    letter, stone = board.garden.letters[field], board.stone_on(field)
    if level == UPPER and not board.has_support(field):
        return "   "
    if level == UPPER and not board.garden.ground(field).solid:
        letter = "·"
    return _with_arrows(board, field, level, letter if stone is None else _STONES[stone])


def _shown_arms(board: Board, tile: Tile) -> list[int]:
    """A lift that has been left shows only the way that the vine took."""
    if tile.shape != "lift":
        return tile.arms
    following = [
        (heading, board.tiles.get((field, level)))
        for heading in tile.exits
        if (field := beyond(tile.field, heading)) is not None
        for level in (LOWER, UPPER)
    ]
    used = [
        heading
        for heading, after in following
        if after and (after.colour, after.entry.level, after.entry.heading) == (tile.colour, UPPER, heading)
    ]
    return [opposite(tile.entry.heading), *used] if used else tile.arms


def _with_arrows(board: Board, field: int, level: int, letter: str) -> str:
    """An empty field, with an arrow beside its letter for an end whose next tile would lie there."""
    sides = [" ", " "]
    for colour, end, live in board.ends:
        if live and end.target == field and level == board.has_support(field):
            preferred = end.heading == _WEST
            sides[preferred if sides[preferred] == " " else not preferred] = _ARROWS[colour][end.heading]
    return sides[0] + letter + sides[1]


def _side(board: Board, colour: int) -> list[str]:
    side = board.sides[colour]
    notes = [f"{side.score} of {board.limit} points", "has forked" if side.forked else "has not forked"]
    notes += ["sticks joined"] * side.sticks_scored
    notes += [f"stones on {' '.join(FIELDS[field] for field in side.stones)}"] * bool(side.stones)
    ends = [str(end.exit) if end.live else f"({end.exit})" for end in board.ends if end.colour == colour]
    foreign = f"; of {COLOURS[1 - colour]}'s: {listed(side.foreign)}" if side.foreign else ""
    return [
        f"{COLOURS[colour]}: {', '.join(notes)}",
        f"  ends   {' '.join(ends) or 'none'}",
        f"  hand   {listed(side.hand)}{foreign}",
        f"  patch  {listed(side.patch)}{', 2 face down' if side.patch.total() == 2 else ''}",
        f"  pool   {listed(side.pool)}",
    ]


def _mixed_patch(board: Board) -> str:
    shares = [f"{name} {listed(side.mixed)}" for name, side in zip(COLOURS, board.sides, strict=True) if side.mixed]
    return f"mixed patch: {'; '.join(shares) or 'nothing'}"


def _progress(board: Board) -> list[str]:
    if draw := board.draw:
        group = "an extended" if draw.extended else "a basic"
        return [f"next: {group} tile of {COLOURS[draw.colour]}'s is drawn for the {draw.into}"]
    if board.phase == "over":
        return []
    steps = counted(board.actions, "action") if board.actions else "the bonus tile"
    forking = ", with a fork as soon as one fits" if board.must_fork else ""
    return [f"next: {'a patch, then ' if board.phase == 'take' else ''}{steps}{forking}"]
