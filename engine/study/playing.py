"""A game between people and an agent, or among people, that is on the disk after every step."""

import os
import random
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from trellis.agents import make_agent
from trellis.agents.agent import prepare
from trellis.agents.specs import read_spec
from trellis.base.document import located
from trellis.base.errors import PositionError, printable, quote
from trellis.base.fields import Field
from trellis.base.spec import split_spec
from trellis.rules.position import Position, from_document, load, origin_of, owner, play_moves, unwrap
from trellis.rules.saving import save
from trellis.rules.sources import open_game
from trellis.rules.traits import is_duel
from trellis.search.settings import KINDS

DICE = ("roll", "enter")
SECONDS = 1.0  # For an opponent with no limit of its own
_RUN_NO_CODE = ("random", "greedy", *KINDS)


class Seating(NamedTuple):
    """Who plays, and how. It is kept in the record, under `info.play`."""

    side: str  # The people's players or teams, with commas between them, or "both" for all
    opponent: str
    dice: str
    seed: int


class Match:
    """`flags` beat the seating of a game that is resumed. Close it, as the opponent may own a process."""

    def __init__(self, game: str | Position, out: str | None, flags: Mapping[str, object]) -> None:
        position, self.path = _find_record(game, out)
        self.resumed = "play" in _info(position)
        with located(str(self.path)):
            stored = Field(_info(position).get("play"), "info.play").entries(Seating._fields)
        self.seating = _read_seating(position, stored, flags)
        self._opponent = make_agent(self.seating.opponent, self.seating.seed)
        rules = unwrap(position)[0]
        self.people = _people(position, self.seating.side)
        if not is_duel(rules) and len(self.people) < len(position.players):
            try:
                prepare(self._opponent, rules)
            except PositionError as error:
                raise PositionError(f"{error}; play it with --opponent auto") from None
        names = {player: "human" if player in self.people else self.seating.opponent for player in position.players}
        info = _info(position)
        if info.get("play") != self.seating._asdict():  # Otherwise names that the person has typed in are kept.
            info |= {"players": names, "play": self.seating._asdict()}
        self._reach(from_document(position.to_dict() | {"info": info}, type(rules)))

    @property
    def waits(self) -> bool:
        """Whether the next word is the person's: a step, or what to do with a finished game."""
        return self.position.result is not None or self._asks(self.position)

    def advance(self) -> str:
        """Play one step of the opponent's, or of chance, and return its token."""
        if odds := self.position.chances():
            # A step's luck depends on its number alone, so neither undo nor resuming rolls again.
            dice = random.Random(f"{self.seating.seed} {len(self.position.history)}")
            token = dice.choices(list(odds), list(odds.values()))[0]
        else:
            token = self._opponent.choose(self.position, time=SECONDS)
        self._reach(self.position.play(token))
        return token

    def enter(self, text: str) -> None:
        """Play the person's steps: all of them, or none."""
        after, here = play_moves(self.position, Field(text)), self.position
        for token in after.history[len(here.history) :]:
            if not self._asks(here):
                raise PositionError(f"{quote(token)} is a step too many: {here.to_move} moves then")
            here = here.play(token)
        self._reach(after)

    def undo(self) -> tuple[str, ...]:
        """Go back to before the person's last step, and return the steps taken back."""
        history = self.position.history
        here, target = origin_of(self.position), None
        for token in history:
            if self._asks(here):
                target = here
            here = here.play(token)
        if target is None:
            raise PositionError("there is no step of yours to take back")
        self._reach(target)
        return history[len(target.history) :]

    def close(self) -> None:
        self._opponent.close()

    def _asks(self, position: Position) -> bool:
        return self.seating.dice == "enter" if position.chances() else owner(position) in self.people

    def _reach(self, position: Position) -> None:
        save(position, self.path)
        self.position = position


def moves_by_kind(position: Position) -> dict[str, list[str]]:
    """A player's legal tokens under the name of their kind, the longest list last."""
    rules, state = unwrap(position)
    kinds: dict[str, list[str]] = {}
    for token, move in sorted(rules.legal(state).items()):
        kinds.setdefault(rules.kind_of(state, move), []).append(token)
    return dict(sorted(kinds.items(), key=lambda entry: len(entry[1])))


def _info(position: Position) -> dict[str, Any]:
    info = position.to_dict().get("info", {})
    return info if isinstance(info, dict) else {"comment": info}


def _find_record(game: str | Position, out: str | None) -> tuple[Position, Path]:
    """Where to play from, and where to save. Only a file that a Match wrote is ever written again."""
    start = open_game(game)
    if out is None:
        if isinstance(game, str) and "play" in _info(start):
            return start, Path(game)
        stem = "".join(char if char.isalnum() else "-" for char in start.game)
        names = (Path(f"{stem}-{number}.json") for number in count(1))
        return start, next(name for name in names if not os.path.lexists(name))
    if not os.path.isfile(out):  # noqa: PTH113 - Path's can raise
        return start, Path(out)
    saved = load(out)
    if "play" not in _info(saved) or origin_of(saved) != origin_of(start):
        raise PositionError(f"{printable(out)}: exists, and is not a saved game from this start; choose another --out")
    return saved, Path(out)


def _people(position: Position, side: str) -> list[str]:
    members = position.teams | {"both": position.players}
    chosen = {player for name in side.split(",") for player in ([name] if name in position.players else members[name])}
    return [player for player in position.players if player in chosen]


def _read_side(position: Position, side: Field) -> str:
    if side.missing:
        return owner(position)
    known = [*position.players, *position.teams]
    names = [Field(part, side.path).choice([*known, "both", "all"], kind="side") for part in side.text().split(",")]
    return ",".join(dict.fromkeys(names)) if set(names) <= set(known) else "both"


def _runs_code(spec: Field) -> bool:
    return split_spec(spec)[0] not in _RUN_NO_CODE or read_spec(spec).evaluator is not None


def _read_seating(position: Position, stored: Mapping[str, Field], flags: Mapping[str, object]) -> Seating:
    given = {name: Field(value, f"--{name}") for name, value in flags.items() if value is not None}
    if "opponent" not in given and not stored["opponent"].missing and _runs_code(stored["opponent"]):
        cause = "is a program, and a file alone never starts one; give it, or another, as --opponent"
        stored["opponent"].fail(f"{quote(stored['opponent'].value)} {cause}")
    fields = {**stored, **given}
    return Seating(
        _read_side(position, fields["side"]),
        "auto" if fields["opponent"].missing else fields["opponent"].text(),
        fields["dice"].choice(DICE, default=DICE[0]),
        fields["seed"].integer(0, 2**64 - 1, default=random.randrange(10**9)),
    )
