"""Presents a game written in Python as the rules that the rest of Trellis knows."""

import sys
from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from trellis.cext.plugins.breach import Breach
from trellis.cext.plugins.bridge import Bridge
from trellis.cext.plugins.checked import CheckedGame
from trellis.plugins import features
from trellis.plugins.game import PythonGame
from trellis.rules.blame import Blame
from trellis.rules.contract import Rules
from trellis.rules.options import Declared, declared_in
from trellis.rules.planes import Planes, planes_of_features
from trellis.rules.repetition import REPETITIONS, Repetition, numbered
from trellis.rules.seating import Seats, Teams, as_attributes, checked_teams
from trellis.rules.tokens import Numbers, check_players

if TYPE_CHECKING:
    from trellis.rules.narrator import Narrator
    from trellis.rules.scene import Scene

MAX_TERMS = 16  # As in game.pxd
MAX_FEATURES = 8192
# A game that does not use these parts may have options, or attributes of its own, with their names.
_FREE_NAMES = ("for_points", "irreversible", "move_kinds", "repetition", "repetition_key", "returns", "teams")


class PythonRules(Rules):
    """Each Python game gets a subclass, with the attributes from `attributes_for`."""

    author: ClassVar[type[PythonGame[Any]]]
    blame: ClassVar[Blame]
    parallel = False
    feature_version = features.VERSION
    game: PythonGame[Any]
    core: Bridge

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        self.game, self.core = self._made(self.feature_version)
        self.players, self.teams = tuple(self.game.players), _teams(self.game)
        if self.author.kind_of is not PythonGame.kind_of and isinstance(self.game.move_kinds, tuple | list):
            self.move_kinds = tuple(kind for kind in self.game.move_kinds if isinstance(kind, str))
        self._lenses = {self.feature_version: self.core}
        self._start = self.core.start()

    def _made(self, feature_version: int) -> tuple[Any, Bridge]:
        with self.blame:
            game = self.author.__new__(self.author)
            vars(game).update(as_attributes(self.author, self.options), _feature_version=feature_version)
            game.__init__()  # type: ignore[misc]
            count = game.feature_count
            if not isinstance(count, int) or not 0 < count <= MAX_FEATURES:
                raise Breach("features", f"needs a `feature_count` from 1 to {MAX_FEATURES}, not {count!r}")
            numbers = _numbers(game)
            check_players(game.players)
            return game, Bridge(self.checked(game), game.start(), numbers, numbers.count, self.blame, *_declared(game))

    def checked(self, game: Any) -> CheckedGame:
        return CheckedGame(game, teams=_teams(game))

    def lens(self, version: int) -> Bridge:
        if version not in self._lenses:
            _, twin = self._made(version)
            twin.share(self.core)
            self._lenses[version] = twin
        return self._lenses[version]

    def start(self) -> bytes:
        return self._start

    def token(self, state: bytes, move: int) -> str:
        with self.blame:
            return self.core.tokens_of(state)[move]

    def legal(self, state: bytes) -> dict[str, int]:
        with self.blame:
            tokens = self.core.tokens_of(state)
        return {tokens[move]: move for move in (self.core.moves_of(state) if self.core.repetition else tokens)}

    def identity(self, state: bytes) -> Hashable:
        with self.blame:
            return self.game.key(self.core.object_of(state))

    def scores(self, state: bytes) -> dict[str, int] | None:
        with self.blame:
            scores = self.game.scores(self.core.object_of(state))
            if scores is None:
                return None
            if not isinstance(scores, Mapping) or set(scores) != set(self.players):
                raise Breach("scores", "must return a dict from each player's name to a whole number, or None")
            return {player: int(scores[player]) for player in self.players}

    def diagram(self, state: bytes) -> str:
        return self._text("diagram", state)

    def scene(self, state: bytes) -> "Scene | None":
        from trellis.rules.scene import Scene

        with self.blame:
            scene = self.game.scene(self.core.object_of(state))
            if not isinstance(scene, Scene | None):
                raise Breach("scene", f"returned a {type(scene).__name__}; expected a Scene or None")
            return scene

    def observation_planes(self) -> Planes:
        return planes_of_features(self.core, self.game.feature_count)

    def narrator(self) -> "Narrator":
        from trellis.plugins.words import PythonNarrator

        return PythonNarrator(self, self._text)

    def kind_of(self, state: bytes, move: int) -> str:
        return self._text("kind_of", state, self.token(state, move))

    def ending(self, state: bytes) -> str:
        return self._text("ending", state)

    def _text(self, method: str, state: bytes, *arguments: str) -> str:
        with self.blame:
            text = getattr(self.game, method)(self.core.object_of(state), *arguments)
            if not isinstance(text, str):
                raise Breach(method, f"returned a {type(text).__name__}; expected text")
            return text


def _declared(game: PythonGame[Any]) -> tuple[bool, bool, int, int]:
    """Whether a game is for points, whether its `returns` counts, and its rule of repetition with the count."""
    declared = game.repetition if isinstance(game.repetition, Repetition) else None  # The name may be the game's own.
    rule, count = numbered(declared)
    if declared and (declared.positional or declared.ignore):
        raise ValueError("`positional` and `ignore` are for kit games; say what repeats with repetition_key()")
    for_points = type(game).returns is not PythonGame.returns and game.for_points is True
    shared = type(game).returns is not PythonGame.returns and len(game.players) != 2
    return for_points, for_points or shared or REPETITIONS[rule] == "scored", rule, count


def _teams(game: PythonGame[Any]) -> Teams:
    """In a game for two, the name may be the game's own."""
    rule = game.repetition.rule if isinstance(game.repetition, Repetition) else ""
    return checked_teams(game.teams, game.players, rule) if len(game.players) > 2 else {}


def _numbers(game: PythonGame[Any]) -> Numbers:
    listed = game.tokens()
    tokens = None if listed is None else list(listed)
    try:
        return Numbers(tokens)
    except ValueError as error:
        raise Breach("tokens", f"returned {error}") from None


def attributes_for(author: type[PythonGame[Any]]) -> dict[str, Any]:
    """The class attributes of a game's rules, after checking what its class declares."""
    blame = Blame(
        getattr(sys.modules.get(author.__module__), "__file__", None) or author.start.__code__.co_filename, author
    )
    with blame:
        _check_declarations(author)
    name = getattr(author, "name", author.__name__.lower())
    return {
        "author": author,
        "blame": blame,
        "name": name,
        "summary": (author.__doc__ or "").strip().partition("\n")[0].removesuffix(".") or "A game written in Python",
        "players": tuple(author.players),
        "known_options": declared_in(author),
        "has_chance": author.chances is not PythonGame.chances,
        "terms": dict(author.terms),
    }


def _check_declarations(author: type[PythonGame[Any]]) -> None:
    if missing := sorted(author.__abstractmethods__):
        raise TypeError(f"{author.__name__} needs these methods too: {', '.join(missing)}")
    if isinstance(author.players, Declared):
        raise TypeError('`players` holds names; to let users say how many play, write players = seats("a", "b", "c")')
    check_players(author.players)
    if author.for_points is True and author.returns is PythonGame.returns:
        raise ValueError("a game for points needs the method returns()")
    if not isinstance(author.terms, Mapping) or len(author.terms) > MAX_TERMS:
        raise ValueError(f"`terms` must be a dict of at most {MAX_TERMS} names, each with its meaning")
    if author.evaluate is not PythonGame.evaluate and not author.terms:
        raise ValueError("evaluate() needs `terms`: a dict of the names that it returns, each with its meaning")
    reserved = {"name", *dir(PythonGame)}.difference(_FREE_NAMES)
    if taken := [name for name, one in declared_in(author).items() if name in reserved and not isinstance(one, Seats)]:
        raise ValueError(f"an option cannot be called {taken[0]!r}, which is a part of every game")
