"""Presents a game written with the kit as the rules that the rest of Trellis knows."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from trellis.base.errors import PositionError, printable
from trellis.base.fields import Field
from trellis.cext.game import Game
from trellis.kit import declarations, setups, slips
from trellis.kit.board import Board, Refused
from trellis.kit.builder import Builder
from trellis.kit.fingerprint import fingerprint
from trellis.kit.game import BoardGame
from trellis.kit.interpreter import Interpreter
from trellis.kit.layout import Layout
from trellis.kit.notation import Notation, bare_token
from trellis.rules.contract import NOBODY, Rules
from trellis.rules.options import declared_in

if TYPE_CHECKING:
    from trellis.rules.chart import Chart
    from trellis.rules.editor import Editor
    from trellis.rules.guide import Guide
    from trellis.rules.narrator import Narrator
    from trellis.rules.planes import Planes
    from trellis.rules.scene import Scene
    from trellis.rules.tuples import Tuples

_MOST_REMEMBERED = 256


class KitRules(Rules):
    """Each kit game gets a subclass, with the attributes from `attributes_for`."""

    author: ClassVar[type[BoardGame[Any]]]
    keeps_score = True

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        self.game, self.layout = declarations.instantiate(self.author, options)
        self.players, self.teams = self.layout.players, self.layout.teams
        builder = Builder(self.name, self.game, self.layout)
        self.interpreter = Interpreter(self.game, self.layout, builder.outline)
        self.numbering = self.interpreter.numbering
        # Every "move" may turn out to be a "capture".
        self.move_kinds = tuple(kind for kind in builder.outline.move_kinds if kind != "move")
        self.notation = Notation(self.interpreter)
        self._tokens: dict[bytes, dict[int, str]] = {}
        board = declarations.started(self.game, self.layout)
        slips.check_constancy(self.author, lambda: _essence(*declarations.instantiate(self.author, options)))
        self._declared_start = self.layout.pack(board)
        self.interpreter.skip_blocked_turns(board)
        self._start = self.layout.pack(board)
        self.core = builder.compiled(self._start, self._admits) or self.interpreted
        self._symmetries = builder.symmetries
        self.parallel = not self.core.interpreted  # type: ignore[misc]

    @cached_property
    def interpreted(self) -> Game:
        """The same rules as `core`, run as Python."""
        return self.interpreter.core()

    def start(self) -> bytes:
        return self._start

    def identity(self, state: bytes) -> Hashable:
        return state[: self.layout.size]

    def tuples(self) -> "Tuples":
        from trellis.kit.tuples import tuples_of

        images, sides = self.layout.grid.symmetries, 1 + (len(self.players) == 2)
        kept = [images[(number + 1) // sides] for number in self._symmetries if (number + 1) % sides == 0]
        return tuples_of(self.core, self._start, self.layout, self.interpreter.outline.piece_planes, [images[0], *kept])

    # ---- Setups

    def read_setup(self, setup: Field) -> bytes:
        board = self.layout.unpack(self._declared_start)
        setups.read(setup, board)
        if not board._winners:
            if reason := self._objection(board):
                setup.fail(printable(reason))
            self.interpreter.skip_blocked_turns(board)
        if not board._winners and not self.interpreter.can_move(board):
            setup.fail(f"{'chance' if board._chance else self.players[board.mover]} has no legal step")
        return self.layout.pack(board)

    def write_setup(self, state: bytes) -> dict[str, Any]:
        return setups.write(self.layout.unpack(state))

    def _admits(self, state: bytes) -> bool:
        return self._objection(self.layout.unpack(state)) is None

    def _objection(self, board: Board) -> str | None:
        with self.interpreter.running("check_setup"):
            try:
                self.game.check_setup(board)
            except Refused as refused:
                return str(refused) or "the rules do not allow this position"
        return None

    # ---- Moves

    def token(self, state: bytes, move: int) -> str:
        return self.notation.lone_token(self.core, state, move) or self._tokens_of(state)[move]

    def legal(self, state: bytes) -> dict[str, int]:
        return {token: move for move, token in self._tokens_of(state).items()}

    def interpret(self, state: bytes, phrase: str) -> str | None:
        alike = [token for token in self._tokens_of(state).values() if bare_token(token) == bare_token(phrase)]
        return alike[0] if len(alike) == 1 else None

    def why_illegal(self, state: bytes, token: str) -> str:
        board = self.layout.unpack(state)
        for number in self.interpreter.offered(board).keys() - self._tokens_of(state).keys():
            if bare_token(self.notation.written(board, number, False)) == bare_token(token):
                return printable(self.interpreter.refusal(board, number) or "it repeats an earlier position")
        if (cell := self.layout.grid.named.get(token)) and cell in board.occupied:
            return f"{token} is taken"
        return super().why_illegal(state, token)

    def kind_of(self, state: bytes, move: int) -> str:
        kind, token = self.numbering.move(move), self.token(state, move)
        return "capture" if kind.kind == "move" and f"{kind.origin.name}x" in token else kind.kind

    def _tokens_of(self, state: bytes) -> dict[int, str]:
        if (tokens := self._tokens.get(state)) is None:
            if len(self._tokens) >= _MOST_REMEMBERED:
                self._tokens = {}
            tokens = self._tokens[state] = self.notation.tokens(self.core, state)
        return tokens

    # ---- Results and pictures

    def _shown(self, state: bytes) -> Board:
        return self.interpreter.ended(state) if self.core.turn_of(state) == NOBODY else self.layout.unpack(state)

    def scores(self, state: bytes) -> dict[str, float] | None:
        board = self._shown(state)
        with self.interpreter.running("scores"):
            points = self.game.scores(board)
            return None if points is None else dict(zip(self.players, map(_whole_if_so, points), strict=True))

    def ending(self, state: bytes) -> str:
        return printable(self.layout.endings[self.layout.unpack(state)._ending]) or super().ending(state)

    def diagram(self, state: bytes) -> str:
        board = self._shown(state)
        with self.interpreter.running("diagram"):
            return "\n".join(map(printable, self.game.diagram(board).split("\n")))

    def picture(self, board: Board) -> "Scene":
        from trellis.rules.scene import Scene

        with self.interpreter.running("scene"):
            if not isinstance(scene := self.game.scene(board), Scene):
                raise PositionError(f"scene() returned a {type(scene).__name__}; expected a Scene")
            return scene

    def scene(self, state: bytes) -> "Scene":
        from trellis.kit.scene import add_step

        board = self._shown(state)
        scene, tokens = self.picture(board), self._tokens_of(state) if self.core.turn_of(state) != NOBODY else {}
        scene.steps = {token: step for token, step in scene.steps.items() if token in tokens.values()}
        with self.interpreter.running("scene"):
            for number, token in tokens.items():
                if token not in scene.steps:
                    add_step(scene, self.game, board.mover, token, self.numbering.move(number))
        return scene

    def narrator(self) -> "Narrator":
        from trellis.kit.words import KitNarrator

        return KitNarrator(self)

    def chart(self) -> "Chart | None":
        from trellis.kit.chart import chart_of

        return chart_of(self.game.dialect, self.layout, self.numbering)

    def observation_planes(self) -> "Planes":
        from trellis.kit.encoding import planes_of

        own = self.interpreter.outline.piece_planes if self.game.overrides("planes") else 0
        return planes_of(self.core, self.layout, self.numbering.can_pass, own)

    def guide(self) -> "Guide":
        from trellis.kit.guide import KitGuide

        return KitGuide(self)

    def editor(self, state: bytes) -> "Editor":
        from trellis.kit.editor import KitEditor

        return KitEditor(self, self.layout.unpack(state))


def _whole_if_so(points: float) -> float:
    return int(points) if points == int(points) else float(points)


def _essence(game: BoardGame[Any], layout: Layout) -> object:
    return fingerprint(game), layout.pack(declarations.started(game, layout))


def attributes_for(author: type[BoardGame[Any]]) -> dict[str, Any]:
    """The class attributes of a game's rules."""
    name = getattr(author, "name", None) or author.__name__.lower()
    players = author.players if isinstance(author.players, tuple | list) else ()
    return {
        "author": author,
        "name": name,
        "summary": printable((author.__doc__ or "").strip().partition("\n")[0].removesuffix(".")) or "A board game",
        "players": tuple(printable(str(player)) for player in players),
        "known_options": declared_in(author),
        "has_chance": author.overrides("chances"),
        "terms": dict(author.terms) if isinstance(author.terms, Mapping) else {},
    }
