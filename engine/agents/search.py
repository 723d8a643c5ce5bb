"""Trellis's own searches as agents."""

import math
from typing import TYPE_CHECKING, Any

from trellis.agents.abandonment import abandoned
from trellis.agents.agent import NO_LIMITS, Agent, Limits, LiveGame
from trellis.agents.pinning import require_same_weights
from trellis.agents.specs import AgentSpec, search_limits, search_settings
from trellis.rules.contract import Rules
from trellis.rules.result import SearchResult, values_of
from trellis.search.engine import Engine

if TYPE_CHECKING:
    from trellis.search.together import Searches


def warm_up(engine: Engine, rules: Rules, seconds: float) -> None:
    """Do off the clock what a game's first search would: reserve memory, load the weights or refuse them, and open
    the exact table, or build it if that takes under `seconds`. Reset the engine afterwards."""
    engine.search(rules, rules.start(), time=seconds, nodes=1, hurry=False, stop=abandoned.get())


class SearchAgent(Agent):
    """One Engine for all its games, so that a game does not begin by allocating a tree or loading weights."""

    def __init__(self, spec: AgentSpec, seed: int) -> None:
        super().__init__(seed)
        function = spec.evaluator
        if isinstance(function, str):
            from trellis.search.naming import load_evaluator

            function = load_evaluator(function, spec.folder, spec.program)
        self._function = function
        self._engine = Engine(f"{spec.kind}:{spec.rest}", seed=seed, weights=spec.weights, evaluator=function)
        self._spec, self.limited = spec, self._engine.limited
        self._prepared_for: Rules | None = None
        self._counts_visits = False

    def new_game(self, rules: Rules, seed: int) -> None:
        if rules != self._prepared_for:
            warm_up(self._engine, rules, math.inf)
            require_same_weights(self._spec)
            self._prepared_for = rules
            self._counts_visits = self._engine.kind_for(rules) == "mcts"
        self._engine.reset(seed)

    def pick(self, game: LiveGame, limits: Limits) -> int:
        moves = game.rules.core.moves_of(game.state)
        return moves[0] if len(moves) == 1 else self._search(game, limits).lines[0].moves[0]

    def survey(self, game: LiveGame, limits: Limits) -> tuple[float, dict[int, int]]:
        values, visits = self.appraise(game, limits, brief=False)
        return values[0], visits

    def appraise(self, game: LiveGame, limits: Limits, brief: bool) -> tuple[tuple[float, ...], dict[int, int]]:
        """Visits say how good a move is only in MCTS, and only without a proof. Otherwise the best move gets one."""
        top = game.rules.core.max_moves if self._counts_visits and not brief else 1
        found = self._search(game, limits, top=top, hurry=False)
        values, (best, *others) = values_of(found), found.lines
        if found.exact or not self._counts_visits:
            return values, {best.moves[0]: 1}
        return values, {best.moves[0]: max(best.visits, 1)} | {r.moves[0]: r.visits for r in others if r.visits}

    def together(self, rules: Rules, limits: Limits, count: int, gumbel: bool) -> "Searches[Any]":
        """This agent, which has an evaluator, as the searches of so many games at once."""
        from trellis.search.together import Searches

        assert self._function is not None
        limits = search_limits(self._spec, limits)
        return Searches(rules, self._function, search_settings(self._spec), count, limits.nodes, limits.depth, gumbel)

    def _search(self, game: LiveGame, limits: Limits, top: int = 1, hurry: bool = True) -> SearchResult:
        if self.limited:
            limits = NO_LIMITS
        return self._engine.search(
            game.rules, game.state, time=limits.budget(game.player), nodes=limits.nodes, depth=limits.depth, top=top,
            hurry=hurry, stop=abandoned.get(),
        )  # fmt: skip
