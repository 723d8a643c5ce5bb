"""The flags that several commands share, and the position that they describe."""

import math
from collections.abc import Callable
from typing import Any

import click

from trellis import sources
from trellis.document import display_name, located
from trellis.fields import Field, plain
from trellis.position import Position, play_moves
from trellis.search.settings import LIMITS, RESOURCES


class Whole(click.ParamType):  # type: ignore[type-arg]  # Generic only in the newest Click
    """A whole number in a range, read as in a position file."""

    name = "integer"

    def __init__(self, low: int, high: int = 2**63 - 1) -> None:
        self.low, self.high = low, high

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        return Field(value, _name_of(param)).integer(self.low, self.high)


class Seconds(click.ParamType):  # type: ignore[type-arg]  # Generic only in the newest Click
    """A time limit, or `inf`."""

    name = "seconds"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        endless = plain(str(value)) in ("inf", "infinity")
        return math.inf if endless else LIMITS["time"].read(Field(value, _name_of(param)))


def _name_of(parameter: click.Parameter | None) -> str:
    return (
        parameter.opts[0] if isinstance(parameter, click.Option) else parameter.human_readable_name if parameter else ""
    )


def _setting(name: str, metavar: str, meaning: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """The flag for one of an engine's whole-numbered settings, with the engine's range."""
    setting = (LIMITS | RESOURCES)[name]
    return click.option(f"--{name}", type=Whole(int(setting.low), int(setting.high)), metavar=metavar, help=meaning)


def _joined(context: click.Context, parameter: click.Parameter, parts: tuple[str, ...]) -> str | None:
    return ",".join(parts) or None


as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output.")
moves = click.option("--moves", metavar="STEPS", multiple=True, callback=_joined, help="Play these steps first.")
weights = click.option("--weights", metavar="FILE", help="Trained weights; 'none' for the hand-written evaluation.")
engine = click.option("--engine", metavar="SPEC", default="auto", help="auto, mcts or alphabeta, with any settings.")
nodes = _setting("nodes", "N", "Stop after N nodes; for MCTS, simulations.")
depth = _setting("depth", "D", "Stop at a depth of D steps.")
threads = _setting("threads", "N", "Search threads.  [default: all cores, if timed]")
memory = _setting("memory", "MB", "Memory for the tree or the table.")
seed = click.option("--seed", type=Whole(0, 2**64 - 1), metavar="N", default=0, help="Seed for random choices.")


def after_moves(position: Position, moves: str | None, place: str) -> Position:
    """The position after the steps of --moves."""
    with located(place):
        return play_moves(position, Field(moves, "--moves"))


def only_position(file: str, moves: str | None = None) -> Position:
    """The position of a FILE argument that must hold just one."""
    return after_moves(sources.open_game(file), moves, display_name(file))
