"""A game as a GTP controller may handle it: either colour moves at any time, and the size and the komi change."""

from collections.abc import Sequence

from trellis.agents.notation import PASS, GtpNotation
from trellis.base.errors import PositionError
from trellis.rules.position import Position, from_document, play_move, unwrap


class GtpBoard:
    """Raises PositionError for what the rules do not allow, and is then unchanged."""

    def __init__(self, start: Position) -> None:
        self.notation = GtpNotation(unwrap(start)[0])
        self.position = start
        self._earlier: list[Position] = []
        self.komi: float | None = self.notation.rules.options.get("komi")

    @property
    def stones(self) -> list[str]:
        return sorted(self.notation.chart.pieces(unwrap(self.position)[1]))

    def clear(self) -> None:
        self.position, self._earlier = self._load({}), []

    def resize(self, size: int) -> None:
        if size != self.notation.size:
            notation = GtpNotation(unwrap(self._load({}, size=size))[0])
            if notation.size != size:
                raise PositionError("the option size is not the number of cells along a side")
            self.notation = notation
        self.clear()

    def set_komi(self, komi: float) -> None:
        """A game without komi ignores it. One beyond the option's bounds is played as the nearest within them."""
        if self.komi is not None:
            option = self.notation.rules.known_options["komi"]
            self.position = self._load(self.position.to_dict(), komi=min(max(komi, option.low), option.high))
            self.notation, self.komi = GtpNotation(unwrap(self.position)[0]), komi

    def turn_of(self, player: int) -> Position:
        """The position with that player to move: after a forced pass of the other's, or else set up anew."""
        rules, state = unwrap(position := self.position)
        if rules.core.turn_of(state) == 1 - player and list(legal := self.notation.legal(state)) == [PASS]:
            position = play_move(position, legal[PASS])
        if position.to_move == rules.players[player]:
            return position
        pieces = (rules.write_setup(state) or {}).get("pieces")
        return self._load({"setup": {"to_move": rules.players[player], "pieces": pieces}})

    def play(self, player: int, vertex: str) -> None:
        """A pass in a finished game changes nothing, but can be undone like any move."""
        position = self.position
        if vertex != PASS or position.result is None:
            rules, state = unwrap(position := self.turn_of(player))
            move = self.notation.legal(state).get(vertex) if rules.core.turn_of(state) == player else None
            if move is None:
                raise PositionError(f"{vertex} is not among the legal moves")
            position = play_move(position, move)
        self._earlier.append(self.position)
        self.position = position

    def undo(self) -> None:
        if not self._earlier:
            raise PositionError("no move has been played")
        position = self._earlier.pop()
        self.position = position if unwrap(position)[0] == self.notation.rules else self._load(position.to_dict())

    def set_handicap(self, vertices: Sequence[str]) -> None:
        """Black has these stones and no others stand on the board, and white is to move."""
        players, black = self.position.players, self.notation.colors.index("b")
        setup = {"to_move": players[1 - black], "pieces": {players[black]: list(vertices)}}
        self.position, self._earlier = self._load({"setup": setup}), []

    def fixed_handicap(self, count: int) -> list[str]:
        """The points that GTP lays down for so many stones, or for as many as it has points for."""
        size = self.notation.size
        count = min(count, 0 if size < 7 else 4 if size == 7 or size % 2 == 0 else 9)
        near = 3 if size >= 13 else 2
        far, middle = size - 1 - near, size // 2
        points = [(near, near), (far, far), (near, far), (far, near)]
        points += [(near, middle), (far, middle), (middle, near), (middle, far)]
        points = [*points[: count - 1], (middle, middle)] if count in (5, 7, 9) else points[:count]
        return [self.notation.chart.rows[size - 1 - row][column] for column, row in points]

    def score(self) -> str | None:
        """As `B+2.5`, `W+` or `0`. An unfinished game is counted as it stands if it has komi, and otherwise not."""
        position, colors = self.position, self.notation.colors.upper()
        if position.result is None and self.komi is None:
            return None
        if scores := position.scores:
            lead = scores[position.players[0]] - scores[position.players[1]]
            if self.komi is not None:  # The scores hold the komi, as far as the option's bounds allow.
                lead -= self.komi - self.notation.rules.options["komi"]
            if position.result in (None, position.players[lead < 0] if lead else "draw"):
                return f"{colors[lead < 0]}+{abs(lead):g}" if lead else "0"
        if position.result is None:
            return None
        return "0" if position.result == "draw" else f"{colors[position.players.index(position.result)]}+"

    def _load(self, document: dict[str, object], **changes: object) -> Position:
        rules = self.notation.rules
        return from_document(document | {"options": rules.changed_options()}, type(rules), changes)
