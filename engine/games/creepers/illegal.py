"""Names the rule of Creepers that a step breaks. Each function returns None for a step that breaks none."""

import re
from collections import Counter

from trellis.games.creepers.board import Board, Draw, Tile
from trellis.games.creepers.notation import (
    BASIC,
    COLOURS,
    EXTENDED,
    FIELD_PATTERN,
    FIELDS,
    FORKS,
    LEVEL_NAMES,
    LOWER,
    SHAPE_KINDS,
    UPPER,
    Exit,
    NotationError,
    beyond,
    kind_name,
    listed,
    opposite,
    parse_field,
    parse_placement,
)
from trellis.games.creepers.phrases import said_draw

_FOREIGN_LIMIT = 2
_STONE = re.compile(rf"(?:o@|({FIELD_PATTERN})-)({FIELD_PATTERN})")
_REMOVAL = re.compile(rf"x({FIELD_PATTERN})")


def broken_rule(board: Board, token: str) -> str | None:
    if board.draw:
        return _draw(board, board.draw, token)
    name = COLOURS[board.mover]
    if token.startswith("draw:") or said_draw(token):
        return f"no draw is due; {name} is to {'take a patch' if board.phase == 'take' else 'act'}"
    if board.phase == "take":
        return _patch(board, token)
    if token in ("own", "mixed"):
        return f"{name} has already taken a patch in this turn"
    try:
        return _action(board, token) or _forced_forking(board, token)
    except NotationError as error:
        return str(error)


def _draw(board: Board, draw: Draw, token: str) -> str | None:
    name, said = COLOURS[draw.colour], said_draw(token)
    group, kinds = ("extended", EXTENDED) if draw.extended else ("basic", BASIC)
    pool = Counter({kind: board.sides[draw.colour].pool[kind] for kind in kinds})
    holds = f"{name}'s {group} pool holds {listed(pool)}"
    if said is None:
        return f"a tile must first be drawn for the {draw.into}; {holds}"
    if said.colour not in (None, draw.colour):
        return f"this draw, for the {draw.into}, is one of {name}'s tiles; {holds}"
    if (said.kind in BASIC) == draw.extended:
        return f"this draw, for the {draw.into}, is of {'an' if draw.extended else 'a'} {group} tile; {holds}"
    if said.kind == "fork" and all(pool[kind] for kind in FORKS):
        return f"say whether the fork is a double or a triple; {holds}"
    return None if pool[said.kind] else f"no {kind_name(said.kind)} is left; {holds}"


def _patch(board: Board, token: str) -> str | None:
    name, side = COLOURS[board.mover], board.sides[board.mover]
    if token == "own":
        return None if side.patch else f"{name}'s own patch is empty"
    if token == "mixed":
        return None if side.mixed else "the mixed patch is empty"
    return f"a turn begins with taking a patch, so {name} must play own or mixed"


def _action(board: Board, token: str) -> str | None:
    if token == "end":
        return None
    if ":" in token:
        return _placement(board, *parse_placement(token))
    stone, removal = _STONE.fullmatch(token), _REMOVAL.fullmatch(token)
    if (stone or removal) and not board.actions:
        return "the actions are spent; only the bonus tile, or end, is left"
    if stone:
        return _stone(board, parse_field(stone[1]) if stone[1] else None, parse_field(stone[2]))
    if removal:
        return _removal(board, parse_field(removal[1]))
    return "an action is a tile (f1n:s), a stone placed (o@e5), moved (e5-f6) or removed (xe5), or end"


def _forced_forking(board: Board, token: str) -> str | None:
    if not board.must_fork or SHAPE_KINDS.get(token.partition(":")[2]) in FORKS:
        return None
    if all(_placement(board, end.exit, shape) for end in board.ends for shape in ("lr", "lsr")):
        return None
    return f"a score has reached 8 and {COLOURS[board.mover]} has never forked, so must place a fork while one fits"


def _stone(board: Board, origin: int | None, field: int) -> str | None:
    name, stones = COLOURS[board.mover], board.sides[board.mover].stones
    if origin is None and len(stones) == 2:
        return f"both of {name}'s stones are on the board; move one, as in {FIELDS[stones[0]]}-{FIELDS[field]}"
    if origin is not None and origin not in stones:
        return f"{name} has no stone on {FIELDS[origin]}"
    if (field, LOWER) in board.tiles or (field, UPPER) in board.tiles:
        return f"{FIELDS[field]} holds a tile"
    if board.stone_on(field) is not None:
        return f"{FIELDS[field]} holds a stone"
    if any(end.colour != board.mover and end.exit.target == field for end in board.ends):
        return f"no stone goes in front of the other colour's vine, and an end of it leads to {FIELDS[field]}"
    return None


def _removal(board: Board, field: int) -> str | None:
    if board.stone_on(field) != 1 - board.mover:
        return f"{COLOURS[1 - board.mover]} has no stone on {FIELDS[field]}"
    return None if board.actions >= 2 else "removing a stone takes 2 actions, and only 1 is left"


def _placement(board: Board, end: Exit, shape: str) -> str | None:
    colour = next((found.colour for found in board.ends if found.exit == end), None)
    if colour is None:
        own = " ".join(str(found.exit) for found in board.ends if found.colour == board.mover)
        return f"no vine ends at {end}; {COLOURS[board.mover]}'s ends are {own}"
    if board.stone_on(end.target) == 1 - colour:
        return f"{COLOURS[1 - colour]}'s stone on {FIELDS[end.target]} keeps {COLOURS[colour]}'s tiles off it"
    room = {"lift": _lift, "pierce": _pierce}.get(shape, _plain_tile)
    return _holding(board, colour, SHAPE_KINDS[shape]) or room(board, colour, end)


def _holding(board: Board, colour: int, kind: str) -> str | None:
    name, side = COLOURS[board.mover], board.sides[board.mover]
    if colour == board.mover:
        return None if side.hand[kind] else f"{name} holds no {kind_name(kind)}, only {listed(side.hand)}"
    other = COLOURS[colour]
    if kind not in BASIC:
        return f"the end is {other}'s, and only straights and turns go on the other colour's vine"
    if not board.sides[colour].forked:
        return f"the end is {other}'s, and {name} may not extend that vine before it has forked"
    if board.foreign_placed == _FOREIGN_LIMIT:
        return f"{name} has already placed two of {other}'s tiles in this turn"
    return None if side.foreign[kind] else f"the end is {other}'s, and {name} holds no {kind} of that colour"


def _plain_tile(board: Board, colour: int, end: Exit) -> str | None:
    if not board.has_support(end.target):
        return None
    if end.level == LOWER:
        ground = board.garden.ground(end.target)
        obstacle = f"is a {ground.name}" if ground.solid else "holds a lower tile"
        return f"{FIELDS[end.target]} {obstacle}, and from the lower level only a lift climbs onto that"
    return _upper_room(board, end.target)


def _upper_room(board: Board, field: int) -> str | None:
    return f"{FIELDS[field]} already holds an upper tile" if (field, UPPER) in board.tiles else None


def _lift(board: Board, colour: int, end: Exit) -> str | None:
    if end.level == UPPER:
        return "a lift goes only on an end of the lower level"
    if not board.has_support(end.target):
        return f"a lift needs support, and {FIELDS[end.target]} has no wall, greenhouse or lower tile"
    below = board.tiles.get((end.target, LOWER))
    if below and below.colour != colour and below.shape == "pierce":
        return f"a lift cannot go on the other colour's pierce, which {FIELDS[end.target]} holds"
    return _upper_room(board, end.target)


def _pierce(board: Board, colour: int, end: Exit) -> str | None:
    name, other = FIELDS[end.target], COLOURS[1 - colour]
    victim = board.tiles.get((end.target, end.level))
    if victim is None or victim.colour == colour:
        return f"a pierce replaces a tile of {other}'s, and {name} has none on the {LEVEL_NAMES[end.level]} level"
    if victim.shape == "pierce":
        return f"{name} holds a pierce, which cannot be pierced"
    if end.level == LOWER and (end.target, UPPER) in board.tiles:
        return f"the tile on {name} is covered, so it cannot be pierced"
    if joined := _arm_beyond(board, 1 - colour, end):
        return f"the two vines would join: {other}'s tile on {FIELDS[joined.field]} has an arm facing {name}"
    return None


def _arm_beyond(board: Board, colour: int, end: Exit) -> Tile | None:
    field = beyond(end.target, end.heading)
    tiles = (tile for tile in board.tiles.values() if (tile.field, tile.colour) == (field, colour))
    return next((tile for tile in tiles if opposite(end.heading) in tile.arms), None)
