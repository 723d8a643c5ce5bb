"""Many games at once, as arrays."""

import math
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from numbers import Integral
from threading import Lock
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from trellis.base.errors import OutOfMemoryError, PositionError, counted, printable, quote
from trellis.base.fields import Field
from trellis.cext.vector.games import Games, NoOpening
from trellis.rules.encoding import encoder_for
from trellis.rules.position import Position, play_move, unwrap
from trellis.rules.record import MAX_STEPS
from trellis.rules.sources import open_game
from trellis.rules.traits import OPEN_GAMES, require
from trellis.search.engine import usable_cores

_MOST_GAMES = 2**24
_BYTES_FOR_A_THREAD = 2**19  # With less to write in a step, waking a thread costs more than it saves.
_ALIGNMENT = 64  # JAX copies an array that has less.


class Batch(NamedTuple):
    """A row for each game. These are the environment's own arrays, and its next step overwrites them."""

    observations: NDArray[np.uint8]  # (games, planes, height, width), as the player to move sees them
    masks: NDArray[np.bool_]  # (games, actions)
    players: NDArray[np.int32]  # Who is to move, counted from 0
    rewards: NDArray[np.float32]  # (games, players): the returns of a game that the step ended, and else 0
    done: NDArray[np.bool_]  # Whether the step ended the game

    def copy(self) -> "Batch":
        """A batch that later steps leave alone."""
        return Batch._make(array.copy() for array in self)


class VectorEnv:
    """`count` games from one start, which may be a game's name, a file or a position.

    Chance is drawn inside. A game that ends, or reaches `max_steps`, starts again in the same step; with
    `restart=False` it stays as it ended. `history=True` keeps each game's steps, for `position`.
    """

    def __init__(
        self,
        game: str | os.PathLike[str] | Position,
        count: int,
        *,
        seed: int = 0,
        options: Mapping[str, object] | None = None,
        threads: int | None = None,
        max_steps: int = 10_000,
        restart: bool = True,
        history: bool = False,
    ) -> None:
        self._start = open_game(game, options)
        rules, state = unwrap(self._start)
        require(rules, "VectorEnv", OPEN_GAMES)
        if self._start.result is not None:
            raise PositionError("the game is over in this position")
        encoder = encoder_for(rules)
        self.count = count = Field(count, "count").integer(1, _MOST_GAMES)
        self.players, self.action_count = rules.players, encoder.action_count
        self.observation_shape, self.plane_names = encoder.shape, encoder.names
        worthwhile = count * (encoder.size + encoder.action_count + len(state)) // _BYTES_FOR_A_THREAD
        wanted = Field(threads, "threads").integer(1, 256, default=max(1, min(usable_cores(), worthwhile)))
        self.threads = wanted if rules.parallel else 1
        max_steps = min(Field(max_steps, "max_steps").integer(1, MAX_STEPS), MAX_STEPS - len(self._start.history))
        restart, self._history = Field(restart, "restart").flag(True), Field(history, "history").flag(False)
        try:
            self._batch = batch = Batch(
                _aligned((count, *encoder.shape), np.uint8),
                _aligned((count, encoder.action_count), np.bool_),
                _aligned((count,), np.int32),
                _aligned((count, len(self.players)), np.float32),
                _aligned((count,), np.bool_),
            )
            self.truncated = _aligned((count,), np.bool_)  # Where `done` is owed to `max_steps`
            flags = batch.done.view(np.uint8), self.truncated.view(np.uint8)
            arrays = batch.observations.reshape(count, -1), batch.masks.view(np.uint8), batch.players, batch.rewards
            self._games = Games(encoder, state, arrays + flags, max_steps, restart, self._history, self.threads)
        except MemoryError:
            raise OutOfMemoryError(f"count: there is not enough memory for {counted(count, 'game')}") from None
        self._games.seed(_read_seed(seed))
        self._helpers = ThreadPoolExecutor(self.threads)  # Starts them when they are first needed.
        self._lock = Lock()
        self._is_ready = False

    def reset(self, seed: int | None = None) -> Batch:
        """Start every game. With a seed, all goes on as in a new environment with that seed."""
        with self._lock:
            if seed is not None:
                self._games.seed(_read_seed(seed))
            self._games.accept_reset()
            return self._work()

    def step(self, actions: ArrayLike) -> Batch:
        """Make one action in each game. If any is illegal, none is made."""
        given = self._read_actions(actions)
        with self._lock:
            self._require_ready()
            if (row := self._games.accept(np.ascontiguousarray(given, np.int64))) is not None:
                cause = "the row's mask has the legal ones"
                if not 0 <= given[row] < self.action_count:
                    cause = f"the game's actions are 0 to {self.action_count - 1}"
                raise PositionError(f"actions: row {row}: action {given[row]} is illegal; {cause}")
            return self._work()

    def random_actions(self) -> NDArray[np.int64]:
        """A uniformly random legal action for each game. It follows the seed, and leaves the dice alone."""
        actions = np.empty(self.count, np.int64)
        with self._lock:
            self._require_ready()
            self._games.choose(actions)
        return actions

    def position(self, row: int) -> Position:
        """The game in a row, with its steps."""
        if not self._history:
            raise PositionError("position() needs the steps of each game; make the environment with history=True")
        with self._lock:
            self._require_ready()
            moves = self._games.steps_of(Field(row, "row").integer(0, self.count - 1))
        position = self._start
        for move in moves:
            position = play_move(position, move)
        return position

    def __repr__(self) -> str:
        return f"<VectorEnv of {counted(self.count, 'game')} of {self._start.game}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a VectorEnv cannot be pickled or copied; make one in each process, with a seed of its own")

    def _work(self) -> Batch:
        self._is_ready = False
        helpers = [self._helpers.submit(self._games.work, thread) for thread in range(1, self.threads)]
        try:
            self._games.work(0)
        finally:
            for helper in helpers:
                if not helper.cancel():  # One that has not begun would find nothing left.
                    helper.result()
        try:
            self._games.check()
        except NoOpening:
            raise PositionError("chance ends the game, or uses up max_steps, before any player acts") from None
        except MemoryError:
            raise OutOfMemoryError("there is not enough memory for the games' histories") from None
        self._is_ready = True
        return self._batch

    def _require_ready(self) -> None:
        if not self._is_ready:
            raise PositionError("call reset() first, and again after a step that failed or was interrupted")

    def _read_actions(self, actions: ArrayLike) -> NDArray[np.integer[Any]]:
        try:
            given = np.asarray(actions)
        except (TypeError, ValueError, RuntimeError) as error:
            if not isinstance(actions, list | tuple):
                raise PositionError(f"actions: NumPy cannot read them: {printable(str(error))}") from None
            _refuse_an_item(actions)
        if given.shape != (self.count,):
            rows = len(given) if given.ndim else 0
            if rows == self.count:
                cause = f"row 0 has an array of shape {given.shape[1:]}"
            else:
                cause = f"row {rows} has none" if rows < self.count else f"there is no row {self.count}"
            raise PositionError(f"actions: expected the shape ({self.count},), not {given.shape}: {cause}")
        if given.dtype.kind not in "iu":
            _refuse_an_item(actions if isinstance(actions, list | tuple) else given.tolist())
        return given


def games_of(env: VectorEnv) -> Games:
    """For the package's own adapters."""
    return env._games


def _refuse_an_item(actions: list[Any] | tuple[Any, ...]) -> NoReturn:
    for row, item in enumerate(actions):
        if not isinstance(item, Integral) or isinstance(item, bool) or abs(int(item)) >= 2**63:
            raise PositionError(f"actions: row {row}: expected an action's number as an integer, not {quote(item)}")
    raise PositionError("actions: expected an array with a type of integer")


def _read_seed(seed: object) -> int:
    return Field(seed, "seed").integer(-(2**63), 2**64 - 1, default=0) % 2**64


def _aligned(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _ALIGNMENT, np.uint8)
    first = -memory.ctypes.data % _ALIGNMENT
    return memory[first : first + size].view(dtype).reshape(shape)
