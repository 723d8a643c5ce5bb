"""OpenSpiel's C++ MCTS as an agent: `openspiel:mcts,time=0.1`."""

import random
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from trellis.base.extras import needs_package
from trellis.base.fields import Field
from trellis.base.spec import read_settings
from trellis.plugins.openspiel.rules import SpielRules
from trellis.rules.contract import Rules
from trellis.rules.position import Position, origin_of, unwrap

with needs_package("open-spiel"):
    import pyspiel

MOST = 2**31 - 1  # Of a C++ int
SHORTEST, LONGEST = 0.001, 86_400  # Seconds
_NO_DEADLINE = -1.0


def make(settings: str, seed: int) -> Callable[[Position], str]:
    """The agent for the text after `openspiel:`."""
    kind, _, rest = settings.replace(":", ",", 1).partition(",")
    Field(kind, "openspiel").choice(["mcts"], kind="agent")
    fields = read_settings(Field(rest, "openspiel:mcts"), ["time", "nodes", "c", "rollouts", "solve", "memory"])
    if not (fields["time"].missing or fields["nodes"].missing):
        fields["nodes"].fail("OpenSpiel's search takes a time or a number of nodes, not both")
    nodes = fields["nodes"].integer(1, MOST, default=MOST)
    seconds = fields["time"].number(SHORTEST, LONGEST, default=1.0 if fields["nodes"].missing else _NO_DEADLINE)
    exploration = fields["c"].number(0, 1000, default=1.41)
    rollouts = fields["rollouts"].integer(1, 10_000, default=1)
    solve = fields["solve"].flag(default=True)
    memory = fields["memory"].integer(1, 2047, default=1000)
    rng = random.Random(seed)

    def choose(position: Position) -> str:
        state, tokens = counterpart(position)
        evaluator = pyspiel.RandomRolloutEvaluator(rollouts, rng.randrange(MOST))
        simulations = max(nodes, 2)  # The first one gives the root no children.
        bot = pyspiel.MCTSBot(
            state.get_game(), evaluator, exploration, simulations, memory, solve, rng.randrange(MOST), False,
            max_wall_clock_time=seconds,
        )  # fmt: skip
        # Not `bot.step`, which lets go of the GIL and then crashes in a game that calls back into Python.
        return tokens[bot.mcts_search(state).best_child().action]

    return choose


def counterpart(position: Position) -> tuple[Any, dict[int, str]]:
    """The position in OpenSpiel, in its own compiled game if it has one, and the token of each action."""
    rules, state = unwrap(position)
    if isinstance(rules, SpielRules):
        moment = rules.core.object_of(state)
        if (
            moment.native.get_game().get_type().reward_model == pyspiel.GameType.RewardModel.TERMINAL
        ):  # As its MCTS asks
            return moment.native.clone(), {action: token for token, action in moment.actions.items()}
    twin = _twin_of(rules)
    if twin and unwrap(origin_of(position))[1] == rules.start():
        native = pyspiel.load_game(twin.GAME).new_initial_state()
        for token in position.history:
            native.apply_action_with_legality_check(twin.action(native, token))
        return native, {twin.action(native, token): token for token in position.moves()}
    from trellis.agents.openspiel.game import state_for

    return state_for(position), {move: token for token, move in rules.legal(state).items()}


def _twin_of(rules: Rules) -> ModuleType | None:
    """A built-in game that OpenSpiel has too keeps a module `openspiel` in its folder, with GAME and `action`."""
    package = type(rules).__module__.rpartition(".")[0]
    name = f"{package}.openspiel"
    return import_module(name) if package.startswith("trellis.games.") and find_spec(name) else None
