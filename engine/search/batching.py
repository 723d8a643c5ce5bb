"""A user's function over batches, as the guide of searches: asked about their leaves, and held to its contract."""

import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from trellis.base.errors import PositionError, counted, printable
from trellis.cext.search.puct.batch import Batch
from trellis.cext.search.puct.root import Puct
from trellis.rules.contract import FOR_POINTS, Rules, sides_of
from trellis.rules.encoding import encoder_for

_ROUNDING = 1e-3  # By which a score may lie outside 0 to 1, as after a softmax in half precision
_MOST_POINTS = 1e30


class Batcher:
    def __init__(self, rules: Rules, function: Callable[..., Any], searches: int, leaves: int) -> None:
        """Up to so many searches run at once, and each gives up to so many leaves to a call of the function."""
        self._function, self._encoder = function, encoder_for(rules)
        self._players, self._for_points = len(rules.players), bool(rules.core.traits & FOR_POINTS)
        side_of = {player: number for number, side in enumerate(sides_of(rules).values()) for player in side}
        self._batch = Batch(self._encoder, searches, leaves, [side_of[player] for player in range(self._players)])

    def add(self, search: Puct) -> None:
        """Take on a search that has just started."""
        self._batch.add(search)

    def advance(self) -> list[Puct]:
        """Run the searches until some have ended, and return those. There must be one."""
        batch, encoder = self._batch, self._encoder
        while not (ended := batch.take_ended()):
            encoder.game.check()
            observations, masks = batch.leaves()
            rows = len(masks) // encoder.action_count
            values, logits = self._ask(
                np.ndarray((rows, *encoder.shape), np.uint8, observations),
                np.ndarray((rows, encoder.action_count), np.bool_, masks),
            )
            batch.resume(values.tobytes(), logits.tobytes())
        return ended

    def finish(self, search: Puct) -> None:
        self.add(search)
        self.advance()

    def _ask(self, observations: NDArray[np.uint8], masks: NDArray[np.bool_]) -> tuple[NDArray[Any], NDArray[Any]]:
        rows, actions = masks.shape
        try:
            answer = self._function(observations, masks)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)[1:]
            own = [frame for frame in frames if frame.filename == frames[0].filename]
            place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
            raise PositionError(printable(f"evaluator: raised {type(error).__name__}: {error}{place}")) from error
        if not isinstance(answer, tuple | list):
            _refuse(f"returned a {type(answer).__name__}; expected a pair, (values, logits)")
        if len(answer) != 2:
            _refuse(f"returned {counted(len(answer), 'item')}; expected a pair, (values, logits)")
        values, logits = _floats(answer[0], "values"), _floats(answer[1], "logits")
        if values.shape not in ((rows,), (rows, 1), (rows, self._players)):
            each = f", or {(rows, self._players)} with one for each player" * (self._players > 1)
            _refuse(f"returned values of shape {values.shape} for {counted(rows, 'row')}; expected {(rows,)}{each}")
        if logits.shape != (rows, actions):
            _refuse(f"returned logits of shape {logits.shape}; expected {(rows, actions)}, one for each action")
        if np.isnan(logits.max()):
            row, action = np.argwhere(np.isnan(logits))[0]
            _refuse(f"returned the logit NaN for action {action} in row {row} of {rows}")
        return self._in_range(values), logits

    def _in_range(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        low, high, slack = (-_MOST_POINTS, _MOST_POINTS, 0.0) if self._for_points else (0.0, 1.0, _ROUNDING)
        least, most = float(values.min()), float(values.max())
        if low <= least and most <= high:
            return values
        for place in map(tuple, np.argwhere(~((values >= low - slack) & (values <= high + slack)))):
            expected = "a finite number of points" if self._for_points else "a score from 0 (a loss) to 1 (a win)"
            shown = "NaN" if np.isnan(values[place]) else f"{values[place]:g}"
            _refuse(f"returned the value {shown} in row {place[0]} of {len(values)}; expected {expected}")
        return values.clip(low, high)


def _floats(array: object, name: str) -> NDArray[np.float32]:
    try:
        return np.asarray(array, np.float32)
    except (TypeError, ValueError, RuntimeError, OverflowError) as error:
        _refuse(f"returned {name} that are no array of numbers: {printable(str(error))}")


def _refuse(cause: str) -> NoReturn:
    raise PositionError(f"evaluator: {cause}")
