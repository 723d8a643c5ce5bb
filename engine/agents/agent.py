"""What every agent is: something that picks a move in a game, within limits."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple, Self

from trellis.base.errors import PositionError
from trellis.base.numerics import sigmoid
from trellis.cext.search.evaluator import Evaluator
from trellis.rules.contract import CHANCE, NOBODY, Rules, player_for
from trellis.rules.position import Position, play_move, unwrap
from trellis.rules.traits import OPEN_GAMES, is_duel, require

_MOVES_TO_COME = 25  # What a player on the clock plans for
_OVERHEAD = 0.01  # Seconds that a move may cost besides its search: pipes, the runner, a busy machine
_RESERVED_MOVES = 50  # For this many moves, the overhead that the increment does not pay for is kept back.
_LEAST_SHARE = 1 / 400  # Of the clock, spent on a move even when only the reserve is left


class Limits(NamedTuple):
    """How long one move may take: seconds, nodes and depth, or what the players have left on the clock."""

    time: float | None = None
    nodes: int | None = None
    depth: int | None = None
    clocks: tuple[float, ...] | None = None
    increments: tuple[float, ...] = (0.0, 0.0)

    def budget(self, player: int) -> float | None:
        """The seconds that are wise to spend on this move."""
        if self.clocks is None:
            return self.time
        left, increment = self.clocks[player], self.increments[player]
        reserve = _RESERVED_MOVES * max(_OVERHEAD - increment, 0)
        share = (left - reserve) / _MOVES_TO_COME + 0.8 * increment
        return max(min(share, (left - _OVERHEAD) / 2), _LEAST_SHARE * left, 1e-4)

    def allowance(self, player: int) -> float:
        """The seconds that this move is entitled to; 0 if it is not timed."""
        return (self.time or 0.0) if self.clocks is None else self.clocks[player]


NO_LIMITS = Limits()


class Forfeit(Exception):
    """An agent lost the game by misbehaving. The message says how."""


class Killed(Forfeit):
    """An agent's process was ended by a signal from outside, which may be no fault of its own."""


class Resigned(Forfeit):
    """An agent gave the game up, which is no fault."""

    def __init__(self, message: str = "resigned") -> None:
        super().__init__(message)


class LiveGame:
    """A game in progress. It builds a Position only for those who ask, since built-in agents need just the state."""

    __slots__ = ("_position", "_unapplied", "rules", "start", "state", "tokens", "turn")

    def __init__(self, start: Position) -> None:
        self.start = self._position = start
        self.rules, self.state = unwrap(start)
        self.turn = self.rules.core.turn_of(self.state)
        self.tokens: list[str] = []  # The steps since `start`
        self._unapplied: list[int] = []

    @property
    def player(self) -> int:
        """The number of the player to move."""
        return player_for(self.turn)

    def play(self, move: int) -> None:
        core = self.rules.core
        self.tokens.append(self._token(move))
        self._unapplied.append(move)
        self.state = core.after(self.state, move)
        self.turn = core.turn_of(self.state)

    def _token(self, move: int) -> str:
        return self.rules.token(self.state, move)

    def position(self) -> Position:
        for move in self._unapplied:
            self._position = play_move(self._position, move)
        self._unapplied.clear()
        return self._position


class Agent(ABC):
    """A player. Close it, or use it in a `with` block, as it may own a process."""

    limited = False  # Whether its spec holds a limit, which then beats any other
    _title, _accepted = "this agent", OPEN_GAMES  # What refuses the other games, and the traits that it takes

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._rules: Rules | None = None

    def choose(
        self, position: Position, *, time: float | None = None, nodes: int | None = None, depth: int | None = None
    ) -> str:
        """The token of one action. Raises Forfeit if the agent fails to give a legal one."""
        game = LiveGame(position)
        if game.turn in (CHANCE, NOBODY):
            raise PositionError("no player is to move: " + ("chance is" if position.to_move else "the game is over"))
        prepare(self, game.rules)
        try:
            return game.rules.token(game.state, self.pick(game, Limits(time, nodes, depth)))
        except Forfeit:
            self._rules = None
            raise

    @abstractmethod
    def new_game(self, rules: Rules, seed: int) -> None:
        """Forget all earlier games, so that what follows depends on the seed alone."""

    def check_opening(self, opening: Position) -> None:  # noqa: B027 - most agents take any
        """After `new_game`, raise PositionError if the agent cannot be told of this position."""

    @abstractmethod
    def pick(self, game: LiveGame, limits: Limits) -> int:
        """A legal move for the player to move."""

    def survey(self, game: LiveGame, limits: Limits) -> tuple[float, dict[int, int]]:
        """The first player's expected score, and the visits of each move that was tried, the best move first.

        For an agent that does not search, these are the static evaluation and one visit for its move.
        """
        return sigmoid(sum(game.rules.core.terms_of(game.state))), {self.pick(game, limits): 1}

    def appraise(self, game: LiveGame, limits: Limits, brief: bool) -> tuple[tuple[float, ...], Mapping[int, float]]:
        """As `survey`, with a value for each player, and perhaps with a policy's shares for the visits.

        If `brief`, the best move alone will do.
        """
        value, visits = self.survey(game, limits)
        if is_duel(game.rules):
            return (value, 1 - value), visits
        return tuple(Evaluator(game.rules.core).values_of(game.state)), visits

    def close(self) -> None:  # noqa: B027 - most agents hold nothing
        """End the agent's process, if it has one."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def prepare(agent: Agent, rules: Rules) -> None:
    """Get an agent ready to `choose` under these rules, or let it refuse them."""
    if rules != agent._rules:
        require(rules, agent._title, agent._accepted)
        agent.new_game(rules, agent._seed)
        agent._rules = rules
