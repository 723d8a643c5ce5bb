"""Creepers in words. `phrases` goes the other way, and reads what people say."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from trellis.base.errors import counted
from trellis.games.creepers.board import Board, Tile
from trellis.games.creepers.notation import (
    COLOURS,
    COMPASS,
    FIELDS,
    FORKS,
    LOWER,
    UPPER,
    beyond,
    kind_name,
    parse_placement,
)
from trellis.rules.contract import Rules, result_of
from trellis.rules.narrator import Narrator, listed, some

_SHAPES = {
    "l": "left turn",
    "s": "straight",
    "r": "right turn",
    "ls": "fork to the left",
    "lr": "fork to both sides",
    "sr": "fork to the right",
    "lsr": "triple fork",
    "lift": "lift",
    "pierce": "pierce",
}
_WHOLE_STEPS = {"own": "take your own patch", "mixed": "take the mixed patch", "end": "end the turn"}
_ACTIONS = {":": "lay a tile at a bud", "@": "place a stone", "-": "move a stone", "x": "remove a stone"}


class CreepersNarrator(Narrator):
    def __init__(self, rules: Rules, board: Callable[[bytes], Board]) -> None:
        super().__init__(rules)
        self._board = board

    def action(self, state: bytes, move: int) -> str:
        token, board = self.rules.token(state, move), self._board(state)
        if board.draw:
            return self.chances(state, [move])
        if token in _WHOLE_STEPS:
            return _WHOLE_STEPS[token]
        if ":" in token:
            return _placement(board, _tile(board, token))
        if token.startswith("o@"):
            return f"place a stone on {token[2:]}"
        if token.startswith("x"):
            return f"remove {COLOURS[1 - board.mover]}'s stone on {token[1:]}"
        return f"move the stone from {token.replace('-', ' to ')}"

    def effects(self, state: bytes, move: int) -> list[str]:
        token, board = self.rules.token(state, move), self._board(state)
        if board.draw or ":" not in token:
            return []
        tile, after = _tile(board, token), self._board(self.rules.core.after(state, move))
        to = "" if tile.colour == board.mover else f" to {COLOURS[tile.colour]}"
        points = [f"{amount:+}{to} for {cause}" for amount, cause in _points(board, after, tile) if amount]
        return points + ["+4 for blocking it"] * _blocks(board, tile)

    def chances(self, state: bytes, moves: Sequence[int]) -> str:
        board = self._board(state)
        if board.draw and len(moves) > 1 and board.draw.into != "hand":
            return "fill the patches" if board.phase == "opening" else f"refill {_patch(board)}"
        if board.draw and board.draw.into != "hand":
            tile = f"{COLOURS[board.draw.colour]} {self.rules.token(state, moves[0]).removeprefix('draw:')}"
            return f"draw {some(1, tile)} for {_patch(board)}"
        kinds = Counter(kind_name(self.rules.token(state, move).removeprefix("draw:")) for move in moves)
        return f"draw {listed(some(count, kind) for kind, count in kinds.items())}"

    def prompt(self, state: bytes) -> str:
        board, legal = self._board(state), self.rules.legal(state)
        if board.draw:
            tile = f"{'an extended' if board.draw.extended else 'a basic'} {COLOURS[board.draw.colour]} tile"
            return f"draw {tile} for {'your hand' if board.draw.into == 'hand' else _patch(board)}"
        if board.phase == "take":
            return listed((_WHOLE_STEPS[token] for token in legal), "or")
        left = f"{counted(board.actions, 'action')} left" if board.actions else "the bonus tile"
        if "end" not in legal:
            return f"lay a fork: a score has reached 8, and you have not forked yet ({left})"
        actions = [words for sign, words in _ACTIONS.items() if any(sign in token for token in legal)]
        return f"{listed([*actions, _WHOLE_STEPS['end']], 'or')} ({left})"

    def ending(self, state: bytes) -> str:
        winner, how = str(result_of(self.rules, state)), self.rules.ending(state)
        scores = self.rules.scores(state) or {}
        if winner == "draw":
            return "the patches have run out with equal points and tiles, so the game is drawn"
        loser = COLOURS[1 - COLOURS.index(winner)]
        if how == "point limit":
            return f"{winner} wins by reaching {self.rules.options['limit']} points"
        if how == "no live end":
            return f"{winner} wins, since {loser}'s creeper has no live end"
        lead = f"{scores[winner]} points to {scores[loser]}" if scores[winner] > scores[loser] else "more tiles laid"
        return f"the patches have run out, and {winner} wins with {lead}"

    def assets(self, state: bytes) -> dict[str, list[int]]:
        board = self._board(state)
        return {
            "live ends": [sum(end.live and end.colour == colour for end in board.ends) for colour in range(2)],
            "tiles in hand": [side.hand.total() + side.foreign.total() for side in board.sides],
        }


def _patch(board: Board) -> str:
    """The one that the coming draw is for."""
    return (
        f"{COLOURS[board.draw.colour]}'s patch" if board.draw and board.draw.into == "own patch" else "the mixed patch"
    )


def _tile(board: Board, token: str) -> Tile:
    entry, shape = parse_placement(token)
    colour = next(end.colour for end in board.ends if end.exit == entry)
    level = UPPER if shape == "lift" else entry.level if board.has_support(entry.target) else LOWER
    return Tile(colour, level, shape, entry)


def _placement(board: Board, tile: Tile) -> str:
    shape, entry = _SHAPES[tile.shape], tile.entry
    name = some(1, shape) if tile.colour == board.mover else f"{COLOURS[tile.colour]}'s {shape}"
    several = sum(end.exit.target == tile.field for end in board.ends) > 1
    way = f" going {COMPASS[entry.heading]}{' from above' * entry.level}" if several else ""
    return f"lay {name} on {FIELDS[tile.field]}{way}"


def _points(board: Board, after: Board, tile: Tile) -> Iterator[tuple[int, str]]:
    """What a tile earns for its own colour."""
    ground, side = board.garden.ground(tile.field), board.sides[tile.colour]
    yield ground.points, f"the {ground.name}"
    yield tile.level == UPPER, "the upper level"
    yield 4 * (tile.kind == "pierce"), "the pierce"
    yield 3 * (tile.kind in FORKS and not side.forked and not board.eight_reached), "the early fork"
    yield 10 * (after.sides[tile.colour].sticks_scored and not side.sticks_scored), "joining the sticks"


def _blocks(board: Board, tile: Tile) -> bool:
    if tile.colour == board.mover:
        return False
    ahead = beyond(tile.field, tile.exits[0])
    return ahead is None or (board.has_support(ahead) if tile.level == LOWER else (ahead, UPPER) in board.tiles)
