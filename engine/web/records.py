"""Turns documents into the games that the page holds, and back.

The page holds a document's start and its `info` as JSON text that it never parses, because JavaScript would round
large numbers. Its steps it holds as lines: the main line first, then the variations, each from the start.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from trellis.base import document
from trellis.base.errors import PositionError
from trellis.base.fields import Field, bare
from trellis.base.options import FAR, Option
from trellis.rules import registry
from trellis.rules.contract import Rules, is_for_points
from trellis.rules.guide import guide_of, title_of
from trellis.rules.position import Position, from_document, origin_of, play_line, unwrap
from trellis.rules.record import MAX_STEPS
from trellis.rules.saving import layout
from trellis.rules.trail import trail
from trellis.rules.traits import OPEN_GAMES, require
from trellis.study.puzzle import read_puzzle
from trellis.web import results, variations

_MAX_DETAILS = 40
_LONGEST_DETAIL = 2000


class Catalogue:
    """The games that a request may name: the installed ones, and any that the command line brought."""

    def __init__(self, extra: type[Rules] | None = None) -> None:
        self._extra = {extra.name: extra} if extra else {}
        self._names = list(dict.fromkeys([*registry.names(), *self._extra]))

    def summaries(self) -> Iterator[dict[str, Any]]:
        for name in self._names:
            try:
                kind = self._kind(name)
            except PositionError as error:  # One broken plug-in must not take the other games with it.
                yield {"name": name, "title": name, "summary": str(error), "options": []}
            else:
                options = [_option_form(key, option) for key, option in kind.known_options.items()]
                yield {"name": name, "title": title_of(kind), "summary": kind.summary, "options": options}

    def load(self, data: object) -> Position:
        """The position in a document. Its `game` must be one of the names: an OpenSpiel game's could hold a path."""
        if not isinstance(data, Mapping):
            return from_document(data)
        given = next((value for key, value in data.items() if bare(key) == "game"), None)
        name = Field(given, "game").choice(self._names, kind="game")
        return accepted(from_document(data, self._kind(name)))

    def position(self, start: Field, moves: Field) -> Position:
        """The position that the page names by its game's start and the tokens played from there."""
        tokens = [token.text() for token in moves.items(MAX_STEPS)]
        return position_after(self.load(document.parse(start.text())), tokens)

    def _kind(self, name: str) -> type[Rules]:
        return self._extra.get(name) or registry.find(Field(name))


def _option_form(name: str, option: Option) -> dict[str, Any]:
    low, high = (bound if abs(bound) < FAR else None for bound in (option.low, option.high))
    choices = getattr(option, "counts", option.choices)
    return {
        "name": name,
        "meaning": option.meaning,
        "value": option.default,
        "low": low,
        "high": high,
        "choices": choices,
    }


def accepted(position: Position) -> Position:
    """The position, if the board can take its game."""
    require(unwrap(position)[0], "the web board", OPEN_GAMES)
    return position


def position_after(position: Position, tokens: Iterable[str]) -> Position:
    return play_line(position, ((step.token, step.move) for step in trail(position, tokens)))


class Replay:
    """Goes forward through a game, playing each step once."""

    def __init__(self, game: Position) -> None:
        self._history = game.history
        self._here = origin_of(game)

    def advance_to(self, step: int) -> Position:
        """The position after this many steps, which are no fewer than last time."""
        self._here = position_after(self._here, self._history[len(self._here.history) : step])
        return self._here


def steps_from(position: Position, tokens: Iterable[str]) -> list[dict[str, Any]]:
    """For each step its token, who made it as `Game.turn_of` numbers them, and whose turn it belongs to."""
    core = unwrap(position)[0].core
    return [
        {"token": token, "actor": core.turn_of(state), "owner": core.owner_of(state)}
        for state, token, _ in trail(position, tokens)
    ]


def to_page(position: Position) -> dict[str, Any]:
    origin, rules = origin_of(position), unwrap(position)[0]
    start = origin.to_dict()
    info = start.pop("info", None)
    lines, warnings = variations.take(position, info)
    try:
        puzzle = read_puzzle(position)
    except PositionError as error:
        puzzle, warnings = None, [*warnings, f"This is not set as a puzzle: {error}."]
    return {
        "name": position.game,
        "players": position.players,
        "start": json.dumps(start),
        "info": json.dumps(info),
        "details": _details(info),
        "lines": [steps_from(origin, line) for line in (position.history, *lines)],
        "warnings": warnings,
        "goal": guide_of(rules).goal(),
        "options": [_option_row(rules, name) for name in rules.options],
        "chance": rules.has_chance,
        "points": is_for_points(rules),
        "revision": rules.revision,
        "recorded": " ".join(position.history),
        "results": results.keys_in(info),
        "verdict": results.verdict_view(position, info),
        "puzzle": puzzle and {"task": puzzle.task, "solution": steps_from(position, puzzle.solution)},
    }


def _option_row(rules: Rules, name: str) -> tuple[str, str, str]:
    value, option = rules.options[name], rules.known_options[name]
    if isinstance(value, list | dict):
        value = "the usual" if value == option.default else "your own"
    return name.replace("_", " "), as_text(value), option.meaning


def to_file(position: Position, info: Field, lines: Field, recorded: Field) -> str:
    """The text of a position file. `recorded` holds the steps that `info` came with."""
    data = position.to_dict()
    notes = None if info.missing else document.parse(info.text())
    if not recorded.missing:
        notes = results.for_other_steps(position, notes, recorded.text())
    notes = variations.added(position, notes, lines)
    if notes is not None:
        data["info"] = notes
    return layout(data)


def _details(info: object) -> list[tuple[str, str]]:
    entries = info.items() if isinstance(info, dict) else [] if info is None else [("info", info)]
    if (
        isinstance(info, dict) and {"number", "agents"} <= info.keys()
    ):  # A run counts its games from 0, and its list from 1.
        entries = [("--number" if key == "number" else key, value) for key, value in info.items()]
    return [(key, as_text(value)[:_LONGEST_DETAIL]) for key, value in list(entries)[:_MAX_DETAILS]]


def as_text(value: object) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{key}: {as_text(item)}" for key, item in value.items())
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
