"""Runs a game's position editor for the page.

The page sends every edit since the editor opened, and they are made again on the position it opened with. So the
server keeps nothing, and no game has to read a half-finished board from a request.
"""

import re
from collections.abc import Sequence
from typing import Any

from trellis.base.errors import PositionError
from trellis.base.fields import Field
from trellis.rules.editor import Editor, Setting, Tool
from trellis.rules.narrator import whose
from trellis.rules.position import Position, from_document, origin_of, unwrap
from trellis.rules.trail import trail
from trellis.web.records import to_page
from trellis.web.view import cell_in, scene_view

MAX_EDITS = 5000
_PLACE = re.compile(r"(?:setup|options)((?:\.[\w ]+|\[\d+\])*): (.*?)(?:: a list of .*)?", re.DOTALL)


def editor_view(position: Position, edits: Field) -> dict[str, Any]:
    """The edited board, with the game that starts from it or the reason why none can."""
    rules = unwrap(position)[0]
    editor = rules.editor(_editable_state(position))
    if editor is None:
        raise PositionError(f"{rules.name} has no position editor")
    _apply(editor, edits)
    try:
        edited = {"game": rules.name, "options": rules.changed_options(), **editor.document()}
        game, problem = to_page(from_document(edited, type(rules))), None
    except PositionError as error:
        game, problem = None, _in_words(str(error), rules.players)
    return {
        "scene": scene_view(editor.scene()),
        "tools": [_named(tool) | {"icon": tool.icon, "advice": tool.advice} for tool in editor.tools()],
        "settings": [_named(setting) | _form(setting) for setting in editor.settings()],
        "game": game,
        "problem": problem,
    }


def _in_words(problem: str, players: Sequence[str]) -> str:
    """A message about a file, without the file's keys and without advice on how to write it."""
    if not (parts := _PLACE.fullmatch(problem)):
        return problem
    *owners, last = re.findall(r"\.([\w ]+)", parts[1]) or [""]
    place = " ".join([*(whose(key) if key in players else key for key in owners), last]).replace("_", " ")
    return f"{place}: {parts[2]}" if place not in ("", "grid", "pieces") else parts[2]


def _editable_state(position: Position) -> bytes:
    """The latest state that a setup can describe, such as the start of the turn; failing that, the first."""
    rules, state = unwrap(position)
    states = [*(step.state for step in trail(origin_of(position), position.history)), state]
    return next((earlier for earlier in reversed(states) if rules.write_setup(earlier) is not None), states[0])


def _apply(editor: Editor, edits: Field) -> None:
    tools: dict[str, Tool] = {}
    cells: set[str] = set()
    for edit in edits.items(MAX_EDITS):
        parts = edit.entries(("tool", "cell", "to", "setting", "value", "clear"))
        if parts["clear"].flag(default=False):
            editor.clear()
        elif parts["cell"].missing:
            settings = {_name(setting): setting for setting in editor.settings()}
            _change(settings[parts["setting"].choice(settings, kind="setting")], parts["value"].value)
            tools.clear()
        else:
            if not tools:
                tools, cells = {_name(tool): tool for tool in editor.tools()}, set(editor.scene().cells)
            if parts["to"].missing:
                tools[parts["tool"].choice(tools, kind="tool")].use(cell_in(cells, parts["cell"]))
            else:
                editor.move(cell_in(cells, parts["cell"]), cell_in(cells, parts["to"]))


def _change(setting: Setting, given: object) -> None:
    value, values = Field(given, setting.label), setting.values
    if isinstance(values, range):
        setting.holder[setting.key] = value.integer(values[0], values[-1])
    elif isinstance(values, type):
        setting.holder[setting.key] = value.flag(default=False)
    else:
        setting.holder[setting.key] = value.choice(values)


def _form(setting: Setting) -> dict[str, Any]:
    value, values = setting.holder[setting.key], setting.values
    if isinstance(values, range):
        return {"value": value, "range": (values[0], values[-1])}
    return {"value": value} if isinstance(values, type) else {"value": value, "choices": list(values)}


def _name(part: Tool | Setting) -> str:
    return f"{part.section}: {part.label}"


def _named(part: Tool | Setting) -> dict[str, Any]:
    return {"name": _name(part), "section": part.section, "label": part.label}
