"""A game written in Python, in its author's words where there are any."""

from collections.abc import Callable

from trellis.rules.contract import Rules
from trellis.rules.narrator import Narrator


class PythonNarrator(Narrator):
    """`ask` calls a method of the author's by its name, with a state and any token."""

    def __init__(self, rules: Rules, ask: Callable[..., str]) -> None:
        super().__init__(rules)
        self._ask = ask

    def action(self, state: bytes, move: int) -> str:
        return self._ask("step_words", state, self.rules.token(state, move)) or super().action(state, move)

    def effects(self, state: bytes, move: int) -> list[str]:
        return [] if self._ask("step_words", state, self.rules.token(state, move)) else super().effects(state, move)

    def prompt(self, state: bytes) -> str:
        return self._ask("step_prompt", state) or super().prompt(state)
