"""The flags that several commands share, and the position that they describe."""

import math
from itertools import islice
from typing import Any

import click

from trellis import sources
from trellis.document import display_name, located
from trellis.errors import PositionError, printable, quote
from trellis.fields import Field
from trellis.position import Position, play_moves


class Whole(click.ParamType):  # type: ignore[type-arg]  # Generic only in the newest Click
    """A whole number in a range, read as in a position file."""

    name = "integer"

    def __init__(self, low: int, high: int = 2**63 - 1) -> None:
        self.low, self.high = low, high

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        return Field(value, _name_of(param)).integer(self.low, self.high)


class Seconds(click.ParamType):  # type: ignore[type-arg]  # Generic only in the newest Click
    """A positive time, or `inf`."""

    name = "seconds"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        try:
            seconds = float(value)
        except ValueError:
            seconds = math.nan
        if not seconds > 0:
            raise PositionError(f"{_name_of(param)}: expected a positive number of seconds, not {quote(value)}")
        return seconds


def _name_of(parameter: click.Parameter | None) -> str:
    return (
        parameter.opts[0] if isinstance(parameter, click.Option) else parameter.human_readable_name if parameter else ""
    )


as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output.")
moves = click.option("--moves", metavar="STEPS", help="Play these steps first.")
weights = click.option("--weights", metavar="FILE", help="Trained weights; 'none' for the hand-written evaluation.")
engine = click.option("--engine", metavar="SPEC", default="auto", help="auto, mcts or alphabeta, with any settings.")
nodes = click.option("--nodes", type=Whole(1), metavar="N", help="Stop after N nodes; for MCTS, simulations.")
depth = click.option("--depth", type=Whole(1), metavar="D", help="Stop at a depth of D steps.")
threads = click.option("--threads", type=Whole(1), metavar="N", help="Search threads.  [default: all cores, if timed]")
memory = click.option("--memory", type=Whole(1), metavar="MB", help="Memory for the tree or the table.")
seed = click.option("--seed", type=Whole(0, 2**64 - 1), metavar="N", default=0, help="Seed for random choices.")


def position_of(entry: sources.Entry, moves: str | None) -> Position:
    """An entry's position after the steps of --moves."""
    position = entry.load()
    with located(entry.place):
        return play_moves(position, Field(moves, "--moves"))


def only_position(file: str, moves: str | None = None) -> Position:
    """The position of a FILE argument that must hold just one."""
    entry, *more = islice(sources.entries(file), 2)
    if more:
        more[0].load()  # Where the second is no position, that is the fault to name.
        raise PositionError(f"{printable(display_name(file))}: holds several positions; this command takes one")
    return position_of(entry, moves)
