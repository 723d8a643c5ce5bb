"""A file of openings, of which only those are played out that a run needs."""

import json
from hashlib import blake2b
from itertools import islice
from pathlib import Path

import msgspec

from trellis.arena.openings import Opening
from trellis.base.errors import PositionError, printable
from trellis.rules.position import Position, unwrap
from trellis.rules.sources import Entry, entries

MAX_BOOK = 100_000
_HEAD = 1000  # Openings that are checked, and digested, whether or not a run uses them


class Book:
    """Openings by round. It starts over at its end."""

    def __init__(self, path: Path, start: Position) -> None:
        self._rules, _ = unwrap(start)
        self._entries = list(islice(entries(path), MAX_BOOK + 1))
        if len(self) > MAX_BOOK:
            raise PositionError(f"{printable(self._entries[-1].place)}: more than the limit of {MAX_BOOK} openings")
        self._openings: dict[int, Opening] = {}
        self.label = self._label(min(len(self), _HEAD))  # What a folder keeps, however the file was saved

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, turn: int) -> Opening:
        if (index := turn % len(self)) not in self._openings:
            self._openings[index] = self._load(self._entries[index])
        return self._openings[index]

    def check(self, rounds: int) -> None:
        """Refuse a bad line among those that so many rounds use."""
        for turn in range(min(rounds, len(self))):
            self[turn]

    def checked(self) -> list[Opening]:
        """The openings that have been read so far."""
        return list(self._openings.values())

    def answers_to(self, label: object) -> bool:
        """Whether a folder's label is this book's. A folder may hold the digest of all of a long book."""
        whole = isinstance(label, str) and label.startswith(f"{len(self)} openings, digest ")
        return label == (self._label(len(self)) if whole else self.label)

    def confirm(self, turn: int, record: bytes) -> None:
        """Refuse a stored game that began otherwise than its line does now, where the label cannot show that."""
        if turn % len(self) < _HEAD:
            return
        opening, game = self[turn].position.to_dict(), msgspec.json.decode(record)
        steps = opening["moves"]
        if game.get("setup") != opening.get("setup") or game.get("moves", [])[: len(steps)] != steps:
            place = printable(self._entries[turn % len(self)].place)
            raise PositionError(f"the book has changed since this game ({place}). Restore it, or use another folder")

    def _label(self, count: int) -> str:
        digest = blake2b(digest_size=8)
        for index in range(count):
            data = self[index].position.to_dict()
            digest.update(json.dumps([data.get("setup"), data["moves"]]).encode())
        part = "" if count == len(self) else f"the first {count} with "
        return f"{len(self)} openings, {part}digest {digest.hexdigest()}"

    def _load(self, entry: Entry) -> Opening:
        place, rules = printable(entry.place), self._rules
        try:
            position = entry.load(type(rules))  # By the run's rules, whatever their name stands for by now
        except PositionError:
            position = entry.load()  # It is bad in itself, or of another game.
        if position.game != rules.name:
            raise PositionError(f"{place}: a position of {position.game}, but the run's game is {rules.name}")
        if unwrap(position)[0] != rules:
            raise PositionError(f"{place}: its options differ from the run's; give GAME as a file with those options")
        if position.result is not None:
            raise PositionError(f"{place}: the game is over, so it is no opening")
        return Opening(position, entry.line)
