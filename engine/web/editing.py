"""Runs a game's position editor for the page.

The page sends every edit since the editor opened, and they are made again on the position it opened with. So the
server keeps nothing, and no game has to read a half-finished board from a request.
"""

from typing import Any

from trellis.base.errors import PositionError, quote
from trellis.base.fields import Field
from trellis.rules.editor import Editor, Setting, Tool
from trellis.rules.position import Position, from_document, origin_of, unwrap
from trellis.rules.trail import trail
from trellis.web.records import to_page
from trellis.web.view import scene_view

MAX_EDITS = 5000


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
        game, problem = None, str(error)
    return {
        "scene": scene_view(editor.scene(), []),
        "tools": [_named(tool) | {"icon": tool.icon, "advice": tool.advice} for tool in editor.tools()],
        "settings": [_named(setting) | _form(setting) for setting in editor.settings()],
        "game": game,
        "problem": problem,
    }


def _editable_state(position: Position) -> bytes:
    """The latest state that a setup can describe, such as the start of the turn; failing that, the first."""
    rules, state = unwrap(position)
    states = [*(step.state for step in trail(origin_of(position), position.history)), state]
    return next((earlier for earlier in reversed(states) if rules.write_setup(earlier) is not None), states[0])


def _apply(editor: Editor, edits: Field) -> None:
    tools: dict[str, Tool] = {}
    cells: set[str] = set()
    for edit in edits.items(MAX_EDITS):
        parts = edit.entries(("tool", "cell", "setting", "value", "clear"))
        if parts["clear"].flag(default=False):
            editor.clear()
        elif parts["tool"].missing:
            settings = {_name(setting): setting for setting in editor.settings()}
            _change(settings[parts["setting"].choice(settings, kind="setting")], parts["value"].value)
            tools.clear()
        else:
            if not tools:
                tools, cells = {_name(tool): tool for tool in editor.tools()}, set(editor.scene().cells)
            if parts["cell"].text() not in cells:
                parts["cell"].fail(f"the board has no cell {quote(parts['cell'].value)}")
            tools[parts["tool"].choice(tools, kind="tool")].use(parts["cell"].text())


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
