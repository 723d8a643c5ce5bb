"""Players, made from specs such as `greedy`, `mcts:nodes=2000` or `ugi:./engine`."""

from collections.abc import Callable
from typing import Any

from trellis.agents.agent import Agent, Forfeit, Limits, LiveGame
from trellis.agents.specs import GUIDABLE, AgentSpec, read_spec, takes_an_evaluator
from trellis.base.errors import PositionError
from trellis.base.fields import Field

__all__ = ["Agent", "Forfeit", "Limits", "LiveGame", "make_agent"]

DEFAULT_TIMEOUT = 10.0


def make_agent(
    spec: str | AgentSpec,
    seed: int = 0,
    *,
    timeout: float = DEFAULT_TIMEOUT,
    evaluator: Callable[..., Any] | None = None,
) -> Agent:
    """The agent that a spec describes. One in a process of its own forfeits `timeout` seconds past its time.

    `evaluator` guides an `mcts` or `auto` agent, as it does an `Engine`.
    """
    if not isinstance(spec, AgentSpec):
        spec = read_spec(Field(spec, "agent"))
    if evaluator is not None:
        if not takes_an_evaluator(spec):
            raise PositionError(f"evaluator: guides {GUIDABLE}")
        spec = spec._replace(evaluator=evaluator)
    match spec.kind:
        case "random" | "greedy":
            from trellis.agents.simple import GreedyAgent, RandomAgent

            return RandomAgent(seed) if spec.kind == "random" else GreedyAgent(seed)
        case "python":
            from trellis.agents.python import PythonAgent

            return PythonAgent(spec, seed, timeout)
        case "ugi":
            from trellis.agents.ugi import UgiAgent

            return UgiAgent(spec, seed, timeout)
        case "uci":
            from trellis.agents.uci import UciAgent

            return UciAgent(spec, seed, timeout)
        case "gtp":
            from trellis.agents.gtp import GtpAgent

            return GtpAgent(spec, seed, timeout)
        case "openspiel":
            from trellis.agents.openspiel.agent import OpenSpielAgent

            return OpenSpielAgent(spec, seed)
        case _:
            from trellis.agents.search import SearchAgent

            return SearchAgent(spec, seed)
