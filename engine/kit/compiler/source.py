"""Puts a translated game together with the headers beside this file, as one C file that needs no others of ours."""

import os
from collections.abc import Iterable
from functools import cache
from importlib.util import source_hash

from trellis import cext
from trellis.kit import hooks
from trellis.kit.compiler.places import member
from trellis.kit.compiler.program import HINTS, Actor, Program
from trellis.kit.layout import Layout
from trellis.kit.moves import Family
from trellis.kit.numbering import MAX_MOVES
from trellis.rules.repetition import numbered

_C_TYPES = {"B": "uint8_t", "b": "int8_t", "H": "uint16_t", "h": "int16_t", "i": "int32_t", "Q": "Set"}
_SORTS = {"place": 1, "remove": 1, "pick": 1, "step": 2, "move": 4, "dice": 16}  # As in offers.h; others are 8.


def c_source(program: Program) -> str:
    layout, here, core = program.layout, os.path.dirname(__file__), cext.__path__[0]  # noqa: PTH120 - slow to import
    actors = _actors(program)  # First, since it adds to the unit's tables.
    text = "\n".join(
        [
            _header(f"{core}/game.h"),
            _header(f"{core}/bits/word.h"),
            *(
                f"#define {name} {value if isinstance(value, str) else int(value)}"
                for name, value in _constants(program).items()
            ),
            _header(f"{here}/sets.h"),
            _header(f"{here}/counts.h"),
            _state(layout),
            _geometry(program),
            program.unit.definitions(),
            _header(f"{here}/offers.h"),
            *program.functions,
            '#line 1 "table.h"',
            actors,
            _header(f"{here}/table.h"),
        ]
    )
    stamp = source_hash(text.encode()).hex()
    return f'{text}\n__attribute__((visibility("default"))) const char trellis_stamp[] = "{stamp}";\n'


def stamp_of(source: str) -> str:
    """The text by which a library shows that it was made from this C."""
    return source.rsplit('"', 2)[1]


@cache
def _header(path: str) -> str:
    with open(path, encoding="utf-8") as file:  # noqa: PTH123
        return file.read()


def _constants(program: Program) -> dict[str, int | str]:
    game, layout, numbering, actors = program.game, program.layout, program.numbering, program.actors
    rule = game.repetition
    return {
        "LANES": layout.lanes,
        "BITS": layout.grid.bit_count,
        "CELL_COUNT": len(numbering.cells),
        "PLAYER_COUNT": len(layout.players),
        "SIDES": 2 if len(layout.players) == 2 else 1,
        "EVERYONE": sum(layout.sides),
        "CAPTAINS": sum(side & -side for side in layout.sides),
        "TEAM_SIZES": _list(side.bit_count() for side in layout.side_of),
        "FOR_POINTS": bool(game.for_points),
        "ACTION_COUNT": max(numbering.count, 1),
        "MAX_MOVES": min(max(numbering.count, 1), MAX_MOVES),
        "MOST_SKIPS": hooks.MOST_SKIPS,
        "KIND_COUNT": len(numbering.kinds),
        "SHORT_SIGHTED": numbering.is_short_sighted,
        "PAIR_WIDTH": numbering.width,
        "MOST_SLOTS": max(1, *(len(actor.families) for actor in actors)),
        "MOST_ROWS": max(1, *(sum(family.verb == "move" for family in actor.families) for actor in actors)),
        "TERM_COUNT": len(game.terms),
        "PLANE_COUNT": len(hooks.plane_names(layout)) + program.piece_planes,
        "LEVEL_COUNT": hooks.level_count(layout),
        "REPETITION": numbered(rule)[0],
        "REPETITION_COUNT": numbered(rule)[1],
        "POSITIONAL": bool(rule and rule.positional),
        "MOVES_PIECES": any(family.verb in ("step", "move") for actor in actors for family in actor.families),
        "HAS_CHANCE": layout.has_chance,
        "MAY_REFUSE": program.may_refuse,
        "HAS_CHECKS": program.idle_family is not None,
        **{f"HAS_{method.upper()}": game.overrides(method) for method in ("blocked", "repeated", *HINTS)},
        **{f"SLOTS_{number}": len(actor.families) for number, actor in enumerate(actors)},
        **{
            name[1:].upper(): member(layout, layout.fields[name])
            for name in ("_owned", "_mover", "_chance", "_winners", "_passes")
        },
        "EACH_ACTOR(each, statement)": " ".join(f"each({number}, statement)" for number in range(len(actors))),
    }


def _state(layout: Layout) -> str:
    fields = sorted((field for field in layout.fields.values() if field.size), key=lambda field: field.offset)
    members = [f"{_C_TYPES[field.code]} {member(layout, field)}[{field.size}];" for field in fields]
    members += [f"uint8_t padding[{layout.size - layout.used}];"] * (layout.size > layout.used)
    shapes, holds = {"cells": "BY_CELL", "players": "BY_PLAYER"}, {"cells": "SETS", "cell": "CELLS"}
    rows = (
        f"{{{one.offset}, {one.size}, {one.width}, {shapes.get(one.shape, 0)}, {holds.get(one.slot.kind, 0)}}}"
        for one in fields
    )
    return (
        f"typedef struct {{ {' '.join(members)} }} State;\n"
        f'_Static_assert(sizeof(State) == {layout.size}, "the layout");\n'
        "enum { BY_CELL = 1, BY_PLAYER, SETS, CELLS };\n"
        "typedef struct { int offset, size, width, shape, holds; } Field;\n"
        f"static const Field FIELDS[] = {{{', '.join(rows)}, {{0}}}};"
    )


def _geometry(program: Program) -> str:
    grid, unit, numbering = program.layout.grid, program.unit, program.numbering
    reach = [numbering.reach.get(cell, grid.none) for cell in grid.at] if numbering.is_short_sighted else [grid.all]
    images = (
        _list([image[cell].bit if cell else bit for bit, cell in enumerate(grid.at)])
        for image in grid.symmetries[: None if program.game.symmetric else 1]
    )
    mask = program.layout.repetition_mask(program.game.repetition)
    words = [f"{int.from_bytes(mask[at : at + 8], 'little'):#x}ULL" for at in range(0, len(mask), 8)]
    tables: dict[str, Iterable[object]] = {
        "int16_t INDEX_OF[]": [cell.index for cell in grid.at],
        "int16_t BIT_OF[]": [cell.bit for cell in numbering.cells],
        "int16_t IMAGES[][BITS + 1]": images,
        "Set WHOLE_GRID[]": [unit.bits(grid.all.bits)],
        "Set REACH[]": [unit.bits(cells.bits) for cells in reach],
        "uint64_t REPEATED[]": words,
    }
    if program.layout.lanes > 1:
        tables["Set ONLY[BITS + 1]"] = [unit.bits(cell.bits) for cell in grid.at]
    return "\n".join(f"static const {name} = {_list(items)};" for name, items in tables.items())


def _actors(program: Program) -> str:
    groups = list(dict.fromkeys(family._replace(way=None) for family in program.numbering.families))
    lines, rows = [], []
    for number, actor in enumerate(program.actors):
        families = [
            _family(program, actor, family, groups.index(family._replace(way=None))) for family in actor.families
        ]
        lines.append(f"static const Family FAMILIES_{number}[] = {_list(families or ['{0}'])};")
        members = {
            "by_chance": int(actor.by_chance),
            "slots": len(families),
            "sorts": sum({_SORTS.get(family.verb, 8) for family in actor.families}),
            "irregular": int(any(family.way and not family.way.offset for family in actor.families)),
            "idle_slot": actor.families.index(program.idle_family) if program.idle_family in actor.families else 0,
            "families": f"FAMILIES_{number}",
            **actor.functions,
        }
        rows.append(_members(members))
    return "\n".join([*lines, f"static const Actor ACTORS[] = {_list(rows)};"])


def _family(program: Program, actor: Actor, family: Family, group: int) -> str:
    numbering, grid = program.numbering, program.layout.grid
    members: dict[str, object] = {
        "sort": _SORTS.get(family.verb, 8),
        "start": numbering.starts[family],
        "size": numbering.size(family),
        "kind": numbering.kinds.index(family.kind),
        "group": group,
        "row": sum(other.verb == "move" for other in actor.families[: actor.families.index(family)]),
    }

    def table(numbers: list[int]) -> str:
        return program.unit.table("int16_t", list(map(str, numbers)))

    if way := family.way:
        members["offset"] = way.offset
        members["origins"] = table([way.before.get(bit, grid.nowhere).bit for bit in range(grid.bit_count)])
    if family.verb == "dice":
        weights = list(family.rolls.values())
        outcomes = [index for index, weight in enumerate(weights) for _ in range(weight)]
        members |= {"rolls": len(outcomes), "outcomes": table(outcomes), "weights": table(weights)}
    return _members(members)


def _members(members: dict[str, object]) -> str:
    return _list([f".{name} = {value}" for name, value in members.items()])


def _list(items: Iterable[object]) -> str:
    return "{" + ",".join(map(str, items)) + "}"
