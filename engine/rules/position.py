"""Positions, and the document that stores one."""

import marshal
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn

from trellis.base import document
from trellis.base.errors import PositionError, quote
from trellis.base.fields import Field, bare
from trellis.rules import hooks, registry
from trellis.rules.contract import CHANCE, NOBODY, Rules, result_of, returns_of
from trellis.rules.record import MAX_STEPS, read_step, replay, written

if TYPE_CHECKING:
    from random import Random

    import numpy as np
    from numpy.typing import NDArray

FORMAT = 1
_KEYS = ("format", "game", "options", "setup", "moves", "info")


class Position:
    """A moment in a game, with the steps that led to it. Get one from `load` or `play`.

    Positions are immutable. Two are equal if the game, its options and the board are, whatever the steps were. In a
    game with a rule of repetition, the earlier positions that can come again must be the same too.
    """

    __slots__ = ("_info", "_origin", "_rules", "_state", "_steps")
    _rules: Rules
    _origin: bytes
    _steps: tuple[str, ...]
    _state: bytes
    _info: Any

    def __new__(cls, *arguments: object, **keywords: object) -> "Position":
        raise TypeError("get a Position from trellis.load")

    @property
    def game(self) -> str:
        return self._rules.name

    @property
    def players(self) -> tuple[str, ...]:
        return self._rules.players

    @property
    def teams(self) -> dict[str, tuple[str, ...]]:
        """The players of each team. Empty if each plays alone."""
        return dict(self._rules.teams)

    @property
    def to_move(self) -> str | None:
        """A player's name, "chance", or None when the game is over."""
        turn = self._rules.core.turn_of(self._state)
        return None if turn == NOBODY else "chance" if turn == CHANCE else owner(self)

    @property
    def result(self) -> str | None:
        """None, the name of the winner or the winning team, or "draw". A game for one player may also end in "loss"."""
        return result_of(self._rules, self._state)

    @property
    def returns(self) -> dict[str, float] | None:
        """What each player has won, once the game is over: a share of the win, or points in a game for points."""
        returns = returns_of(self._rules, self._state)
        return None if returns is None else dict(zip(self.players, returns, strict=True))

    @property
    def scores(self) -> Mapping[str, float] | None:
        """Each player's points, in a game that has points."""
        return self._rules.scores(self._state)

    @property
    def history(self) -> tuple[str, ...]:
        """The steps played since the start, or since the setup."""
        return self._steps

    def moves(self) -> list[str]:
        """The legal tokens; at a chance step, the outcomes."""
        return list(self._rules.legal(self._state))

    def chances(self) -> dict[str, float]:
        """The probability of each outcome at a chance step; otherwise empty."""
        core = self._rules.core
        if core.turn_of(self._state) != CHANCE:
            return {}
        return dict(zip(self.moves(), core.odds_of(self._state), strict=True))

    def play(self, token: str) -> "Position":
        """The position after one step."""
        proper, move = read_step(self._rules, self._state, written(Field(token, "token")))
        return self if move is None else _extend(self, self._rules.core.after(self._state, move), [proper])

    def actions(self) -> dict[str, int]:
        """The action number of each legal token; empty unless a player acts."""
        return {} if self._rules.core.turn_of(self._state) == CHANCE else self._rules.legal(self._state)

    def observation(self, player: str | None = None) -> "NDArray[np.uint8]":
        """The planes that a player sees, as `VectorEnv` gives them. By default it is the one whose turn it is."""
        from trellis.rules.observation import planes_seen

        observer = -1 if player is None else self.players.index(Field(player, "player").choice(self.players))
        return planes_seen(self._rules, self._state, observer)

    def mask(self) -> "NDArray[np.bool_]":
        """For each action number, whether the player to move may choose it."""
        from trellis.rules.observation import legal_mask

        return legal_mask(self._rules, self._state)

    def to_dict(self) -> dict[str, Any]:
        """The document that `load` reads back."""
        rules = self._rules
        data: dict[str, Any] = {"format": FORMAT, "game": rules.name}
        if changed := rules.changed_options():
            data["options"] = document.json_copy(changed)
        if self._origin != rules.start():
            data["setup"] = rules.write_setup(self._origin)
        data["moves"] = list(self._steps)
        if self._info is not None:
            data["info"] = marshal.loads(marshal.dumps(self._info))  # The quickest deep copy of plain data
        return data

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return self._rules == other._rules and _identity(self) == _identity(other)

    def __hash__(self) -> int:
        return self._rules.core.hash_of(self._state)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Position is immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a Position is immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return from_document, (self.to_dict(), type(self._rules))

    def __repr__(self) -> str:
        over = self._rules.core.turn_of(self._state) == NOBODY
        status = f"result {self.result}" if over else f"{self.to_move} to move"
        return f"<Position of {self.game} after {len(self._steps)} steps, {status}>"

    def __str__(self) -> str:
        return self._rules.diagram(self._state)

    def _repr_svg_(self) -> str | None:
        return hooks.notebook_svg(self)


def load(source: str | os.PathLike[str] | Mapping[str, Any]) -> Position:
    """The position in a file, or in a dict of the same shape."""
    game = source.get("game") if isinstance(source, Mapping) else source
    if isinstance(game, type) or (isinstance(source, str | os.PathLike) and str(source).endswith(".py")):
        raise PositionError('load reads positions, not rules; write load({"game": trellis.plugins.register(RULES)})')
    if not isinstance(source, str | os.PathLike):
        return from_document(source)
    with document.located(document.display_name(source)):
        return from_document(document.parse(document.read_text(source)))


def perft(position: Position, depth: int) -> int:
    """How many sequences of `depth` steps can be played from here, outcomes of chance included."""
    from trellis.cext.search import perft as counter

    rules, state = unwrap(position)
    return counter.perft(rules.core, state, Field(depth, "depth").integer(0, counter.MAX_DEPTH))


# The rest is for the package itself, and is not part of the public API.


def from_document(
    data: object, kind: type[Rules] | None = None, changes: Mapping[str, object] | None = None
) -> Position:
    """The position that JSON data describes.

    `kind` stands in for looking up the game's name. The options in `changes` beat those of the data.
    """
    if not isinstance(data, Mapping):
        hint = ", not a list; analyze takes several positions in a .jsonl file" if isinstance(data, list) else ""
        raise PositionError('expected a JSON object, such as {"game": "centerpede"}' + hint)
    # The version comes first, since a newer format may have keys that this one lacks.
    stated = Field(next((data[key] for key in data if isinstance(key, str) and bare(key) == "format"), None), "format")
    stated.require_format(FORMAT, default=FORMAT)
    fields = Field(data).entries(_KEYS)
    if isinstance(name := fields["game"].value, int) and name == 2048:  # The one name that people write as a number
        fields["game"] = Field("2048", fields["game"].path)
    if kind is None:
        kind = registry.find(fields["game"])
    elif not fields["game"].missing and bare(fields["game"].text()) != bare(kind.name):
        fields["game"].fail(f"expected {kind.name}, not {quote(fields['game'].value)}")
    options = fields["options"]
    if changes:
        layers = (layer.entries(kind.known_options, kind="option") for layer in (options, Field(changes, "options")))
        merged = {name: field.value for layer in layers for name, field in layer.items() if not field.missing}
        options = Field(merged, "options")
    rules = kind.with_options(kind.read_options(options, fields["setup"]))
    origin = rules.start() if fields["setup"].missing else rules.read_setup(fields["setup"])
    state, steps = replay(rules, origin, fields["moves"])
    with document.located("info"):
        info = document.json_copy(fields["info"].value)
    return _assemble(rules, origin, tuple(steps), state, info)


def unwrap(position: Position) -> tuple[Rules, bytes]:
    """A position's rules and compiled state."""
    if not isinstance(position, Position):
        raise PositionError(f"expected a Position from trellis.load, not a {type(position).__name__}")
    return position._rules, position._state


def full_document(position: Position) -> dict[str, Any]:
    """The position's document with nothing left to a default: every option, and the setup if the game can write it."""
    rules, data = position._rules, position.to_dict()
    data |= {"options": document.json_copy(rules.options), "setup": rules.write_setup(position._origin)}
    return {key: data[key] for key in _KEYS if key == "moves" or data.get(key)}


def origin_of(position: Position) -> Position:
    """The position before the first step of its history."""
    return _assemble(position._rules, position._origin, (), position._origin, position._info)


def rewind(position: Position, steps: Field) -> Position:
    """The position after only so many steps of its history."""
    kept = position._steps[: steps.integer(0, len(position._steps))]
    return play_moves(origin_of(position), Field(kept, "moves"))


def play_moves(position: Position, moves: Field) -> Position:
    """The position after a written list or string of steps."""
    return _extend(position, *replay(position._rules, position._state, moves))


def play_move(position: Position, move: int) -> Position:
    """The position after a legal compiled move."""
    rules, state = position._rules, position._state
    return _extend(position, rules.core.after(state, move), [rules.token(state, move)])


def play_line(position: Position, steps: Iterable[tuple[str, int]]) -> Position:
    """The position after legal steps, each given as its token and its compiled move."""
    state, tokens = position._state, []
    for token, move in steps:
        state = position._rules.core.after(state, move)
        tokens.append(token)
    return _extend(position, state, tokens)


def play_chance(position: Position, rng: "Random") -> Position:
    """The position after rolling or drawing until a player acts or the game is over."""
    while odds := position.chances():
        position = position.play(rng.choices(list(odds), list(odds.values()))[0])
    return position


def owner(position: Position) -> str:
    """The player whose turn it is or, at a chance step or the end, was."""
    return position.players[position._rules.core.owner_of(position._state)]


def _identity(position: Position) -> tuple[object, bytes]:
    rules, state = position._rules, position._state
    return rules.identity(state), state[rules.core.state_size :]


def _extend(position: Position, state: bytes, tokens: list[str]) -> Position:
    if len(position._steps) + len(tokens) > MAX_STEPS:
        raise PositionError(f"the game would pass the limit of {MAX_STEPS} steps")
    return _assemble(position._rules, position._origin, (*position._steps, *tokens), state, position._info)


def _assemble(rules: Rules, origin: bytes, steps: tuple[str, ...], state: bytes, info: object) -> Position:
    position = object.__new__(Position)
    for name, value in zip(Position.__slots__, (info, origin, rules, state, steps), strict=True):
        object.__setattr__(position, name, value)
    return position
