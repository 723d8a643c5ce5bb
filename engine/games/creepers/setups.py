"""Reads and writes the setup of a Creepers position: the start of a turn."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from trellis.base.errors import counted, quote
from trellis.base.fields import Field
from trellis.cext.games.creepers import core as compiled
from trellis.games.creepers.board import Board, Side, Tile, tiles_in_sight
from trellis.games.creepers.garden import Garden
from trellis.games.creepers.notation import (
    BASIC,
    COLOURS,
    EXTENDED,
    FIELDS,
    FORKS,
    KINDS,
    LEVEL_NAMES,
    LOWER,
    SHAPES,
    SUPPLY,
    UPPER,
    NotationError,
    kind_name,
    parse_field,
    parse_placement,
)

TOP_SCORE, FORKING_SCORE = 50, 8
_KEYS = ("to_move", "eight_reached", "first_turn", *COLOURS)
_SIDE_KEYS = ("score", *LEVEL_NAMES, "stones", "hand", "foreign", "patch", "mixed", "discarded", "sticks_scored")
_LONGEST_LIST = 1000

_Tiles = dict[tuple[int, int], Tile]
_Entries = Mapping[str, Field]


def opening(core: compiled.Creepers, first: int) -> bytes:
    """The state before the opening draws."""
    hand, none = Counter(triple=1), Counter[str]()
    side = Side(0, [], Counter(SUPPLY) - hand, hand, none, none, none, forked=False, sticks_scored=False)
    return core.pack([side.packed()] * 2, [], first, opening=True)


def read(setup: Field, core: compiled.Creepers, garden: Garden, first: str) -> bytes:
    keys = setup.entries(_KEYS)
    given = [keys[colour].entries(_SIDE_KEYS) for colour in COLOURS]
    tiles = _read_tiles(given, garden)
    stones = _read_stones(given, tiles)
    bright, dark = (_read_side(given[colour], colour, garden, tiles, stones[colour]) for colour in range(2))
    if bool(bright.mixed) != bool(dark.mixed):
        given[bool(bright.mixed)]["mixed"].fail("empty, but the mixed patch holds two tiles of each colour or none")
    sides = [_with_pool((bright, dark), tiles, colour, keys[COLOURS[colour]], given[colour]) for colour in range(2)]

    top = max(bright.score, dark.score)
    eight_reached = keys["eight_reached"].flag(default=top >= FORKING_SCORE)
    if top >= FORKING_SCORE and not eight_reached:
        keys["eight_reached"].fail(f"false, but {COLOURS[top != bright.score]} has {top} points")
    return core.pack(
        [side.packed() for side in sides],
        [(tile.colour, tile.level, SHAPES.index(tile.shape), tile.entry) for tile in tiles.values()],
        COLOURS.index(keys["to_move"].choice(COLOURS, default=first, kind="colour")),
        first_turn=keys["first_turn"].flag(default=False),
        eight_reached=eight_reached,
    )


def write(board: Board) -> dict[str, Any] | None:
    """The setup of the start of a turn, or of a finished game, without what the defaults say."""
    if board.phase not in ("take", "over"):
        return None
    setup: dict[str, Any] = {"to_move": COLOURS[board.mover ^ (board.phase == "over")]}
    if board.actions == 2:
        setup["first_turn"] = True
    if board.eight_reached and all(side.score < FORKING_SCORE for side in board.sides):
        setup["eight_reached"] = True
    for colour, side in enumerate(board.sides):
        own = [tile for tile in board.tiles.values() if tile.colour == colour]
        entries = {
            **{name: [str(tile) for tile in own if tile.level == level] for level, name in enumerate(LEVEL_NAMES)},
            "stones": [FIELDS[field] for field in side.stones],
            "hand": dict(side.hand),
            "foreign": dict(side.foreign),
            "patch": list(side.patch.elements()),
            "mixed": list(side.mixed.elements()),
            "discarded": dict(board.discarded(colour)),
        }
        written = setup[COLOURS[colour]] = {"score": side.score} | {key: held for key, held in entries.items() if held}
        if side.sticks_scored != _holds_sticks(board.garden, board.tiles, colour):
            written["sticks_scored"] = side.sticks_scored
    return setup


def _read_tiles(given: Sequence[_Entries], garden: Garden) -> _Tiles:
    tiles: _Tiles = {}
    for level, name in enumerate(LEVEL_NAMES):
        for colour, entries in enumerate(given):
            for item in entries[name].items(_LONGEST_LIST):
                try:
                    entry, shape = parse_placement(item.word())
                except NotationError as error:
                    item.fail(f"{quote(item.value)} is no tile: {error}")
                tile = Tile(colour, level, shape, entry)
                if cause := _misplaced(tile, garden, tiles):
                    item.fail(f"{tile} {cause}")
                tiles[tile.field, level] = tile
    return tiles


def _misplaced(tile: Tile, garden: Garden, tiles: _Tiles) -> str | None:
    name, ground = FIELDS[tile.field], garden.ground(tile.field)
    if other := tiles.get((tile.field, tile.level)):
        return f"shares the {LEVEL_NAMES[tile.level]} level of {name} with {COLOURS[other.colour]}'s {other}"
    if tile.shape == "lift" and (tile.level, tile.entry.level) != (UPPER, LOWER):
        return f"cannot lie so on {name}: a lift is an upper tile, written without the 2"
    if tile.level == UPPER and tile.shape != "lift" and tile.entry.level == LOWER:
        return f"cannot lie on the upper level of {name}: an upper tile other than a lift is written with a 2"
    if tile.level == LOWER and tile.shape == "pierce" and tile.entry.level == UPPER:
        return f"cannot lie on the lower level of {name}: a pierce stays on its level, so a lower one has no 2"
    if tile.level == LOWER and ground.solid:
        return f"cannot lie on the lower level of {name}, which is a {ground.name}"
    if tile.level == UPPER and not ground.solid and (tile.field, LOWER) not in tiles:
        return f"has no support: {name} has no wall, greenhouse or lower tile"
    return None


def _read_stones(given: Sequence[_Entries], tiles: _Tiles) -> list[list[int]]:
    stones: list[list[int]] = [[], []]
    for colour, entries in enumerate(given):
        for item in entries["stones"].items(_LONGEST_LIST):
            try:
                field = parse_field(item.word())
            except NotationError as error:
                item.fail(f"{quote(item.value)} is no field: {error}")
            if (field, LOWER) in tiles or (field, UPPER) in tiles:
                item.fail(f"the stone on {FIELDS[field]} lies on a tile")
            if field in stones[0] + stones[1]:
                item.fail(f"{FIELDS[field]} holds a stone already")
            if len(stones[colour]) == 2:
                item.fail(f"the stone on {FIELDS[field]} is {COLOURS[colour]}'s third; a side has two for the board")
            stones[colour].append(field)
    return stones


def _read_side(entries: _Entries, colour: int, garden: Garden, tiles: _Tiles, stones: list[int]) -> Side:
    """All but the pool, and a fork that was discarded."""
    return Side(
        score=entries["score"].integer(0, TOP_SCORE, default=0),
        stones=stones,
        pool=Counter(),
        hand=_read_counts(entries["hand"], KINDS),
        foreign=_read_counts(entries["foreign"], BASIC, "basic kind"),
        patch=_read_pair(entries["patch"]),
        mixed=_read_pair(entries["mixed"]),
        forked=any(tile.colour == colour and tile.kind in FORKS for tile in tiles.values()),
        sticks_scored=entries["sticks_scored"].flag(default=_holds_sticks(garden, tiles, colour)),
    )


def _with_pool(sides: tuple[Side, Side], tiles: _Tiles, colour: int, place: Field, entries: _Entries) -> Side:
    side, name = sides[colour], COLOURS[colour]
    discarded = _read_counts(entries["discarded"], KINDS)
    seen = tiles_in_sight(sides, tiles.values(), colour) + discarded
    for kind, supply in SUPPLY.items():
        if seen[kind] > supply:
            place.fail(
                f"{counted(seen[kind], kind_name(kind))} of {name}'s are on the board, in hands, in patches or "
                f"discarded, but a colour has {supply}"
            )
    pool = Counter(SUPPLY) - seen
    for group, kinds in (("basic", BASIC), ("extended", EXTENDED)):
        if side.patch and not any(pool[kind] for kind in kinds):
            entries["patch"].fail(f"a full patch has one {group} tile face down, but {name}'s pool has none left")
    return side._replace(pool=pool, forked=side.forked or any(discarded[kind] for kind in FORKS))


def _read_counts(counts: Field, kinds: Sequence[str], noun: str = "kind") -> Counter[str]:
    entries = counts.entries(kinds, kind=noun)
    return Counter({kind: count.integer(0, SUPPLY[kind], default=0) for kind, count in entries.items()})


def _read_pair(pair: Field) -> Counter[str]:
    items = pair.items(_LONGEST_LIST)
    if len(items) not in (0, 2):
        pair.fail(f"expected two basic tiles, or none, not {len(items)}")
    return Counter(item.choice(BASIC, kind="basic kind") for item in items)


def _holds_sticks(garden: Garden, tiles: _Tiles, colour: int) -> bool:
    on_sticks = [tiles.get((field, LOWER)) for field in garden.sticks(colour)]
    return sum(tile is not None and tile.colour == colour for tile in on_sticks) == 2
