"""Lists of games to browse: the one that the command line named, and the last few that the page sent."""

import re
import secrets
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, NamedTuple

from trellis.base import document
from trellis.base.errors import PositionError
from trellis.base.fields import Field
from trellis.rules.position import Position
from trellis.web import results
from trellis.web.records import Catalogue, as_text

PAGE = 15
MAX_UPLOADS = 4
COLUMNS = ("first player", "against", "result", "steps")
_LONGEST_CELL = 200


class Collection(NamedTuple):
    name: str
    lines: Callable[[], Iterable[str]]  # Called for each request, so that a running tournament's games appear

    def records(self) -> Iterable[str]:
        return (line for line in self.lines() if not document.is_blank(line))


def split_records(text: str) -> list[str] | None:
    """The lines of a text that holds a document on each, or None if it is a single document."""
    lines = [line for line in re.split(r"[\r\n]+", text) if not document.is_blank(line)]
    return lines if len(lines) > 1 and all(line.lstrip().startswith("{") for line in lines[:2]) else None


class Shelf:
    """Requests name a collection by a key that was made here."""

    def __init__(self, catalogue: Catalogue, named: Collection | None) -> None:
        self._catalogue = catalogue
        self._named = {"named": named} if named else {}
        self._uploads: dict[str, Collection] = {}

    @property
    def named(self) -> dict[str, str] | None:
        return next(({"key": key, "name": named.name} for key, named in self._named.items()), None)

    def add(self, name: str, lines: list[str]) -> dict[str, str]:
        key = secrets.token_hex(8)
        self._uploads = dict([*self._uploads.items(), (key, Collection(name, lambda: lines))][-MAX_UPLOADS:])
        return {"key": key, "name": name}

    def page(self, key: str, wanted: Field) -> dict[str, Any]:
        collection = self._find(key)
        with document.located(collection.name):
            total = sum(1 for _ in collection.records())
            pages = max(1, -(-total // PAGE))
            page = min(wanted.integer(1, 10**9, default=1), pages)
            records = islice(enumerate(collection.records(), start=1), (page - 1) * PAGE, page * PAGE)
            rows = [{"number": number, "cells": self._cells(record)} for number, record in records]
        return {"name": collection.name, "total": total, "page": page, "pages": pages, "columns": COLUMNS, "rows": rows}

    def game(self, key: str, wanted: Field) -> Position:
        collection, number = self._find(key), wanted.integer(1, 10**9)
        with document.located(f"{collection.name}: game {number}"):
            record = next(islice(collection.records(), number - 1, None), None)
            if record is None:
                raise PositionError("there are not that many")
            return self._catalogue.load(document.parse(record))

    def _find(self, key: str) -> Collection:
        if collection := (self._named | self._uploads).get(key):
            return collection
        raise PositionError("the server no longer holds that list of games; open its file again")

    def _cells(self, record: str) -> list[str]:
        try:
            position = self._catalogue.load(document.parse(record))
        except PositionError as error:
            return ["", "", str(error), ""]
        info = position.to_dict().get("info")
        info = info if isinstance(info, dict) else {}
        names = info["players"] if isinstance(info.get("players"), dict) else {}
        players = [f"{as_text(names[side])} ({side})" if side in names else side for side in position.players]
        cells = [players[0], ", ".join(players[1:]), _result(position, info), str(len(position.history))]
        return [cell[:_LONGEST_CELL] for cell in cells]


def _result(position: Position, info: dict[str, Any]) -> str:
    if ended := results.declared(position, info):
        return "{} ({})".format(*ended)
    return position.result or (f"{as_text(info.get('grade', 'a'))} puzzle" if "solution" in info else "unfinished")
