"""The flags that several commands share, and the position that they describe."""

import math
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, NamedTuple

import click

from trellis.base.document import display_name, located
from trellis.base.errors import PositionError
from trellis.base.fields import Field, plain
from trellis.base.spec import LIMITS, read_assignments
from trellis.rules import sources
from trellis.rules.position import Position, play_moves, rewind
from trellis.search.settings import RESOURCES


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
        return math.inf if endless else float(LIMITS["time"].read(Field(value, _name_of(param))))


class Destination(click.ParamType):  # type: ignore[type-arg]  # Generic only in the newest Click
    """A file that a command will write. One that it could not is refused before the work."""

    name = "file"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        from trellis.base.storage import require_writable

        if value != "-":
            require_writable(value)
        return str(value)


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


def _assigned(context: click.Context, parameter: click.Parameter, parts: tuple[str, ...]) -> dict[str, object] | None:
    return read_assignments(parts, "--option") or None


changes = click.option("--option", "changes", metavar="NAME=VALUE", multiple=True, callback=_assigned,
                       help="Set an option of the game; may be repeated.")  # fmt: skip
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output.")
moves = click.option("--moves", metavar="STEPS", multiple=True, callback=_joined, help="Play these steps first.")
weights = click.option("--weights", metavar="FILE", help="Trained weights; 'none' for the hand-written evaluation.")
engine = click.option("--engine", metavar="SPEC", default="auto", help="auto, mcts or alphabeta, with any settings.")
effort = click.option("--effort", type=click.Choice(["quick", "normal", "deep"], case_sensitive=False),
                      default="normal", help="How many nodes each search gets.  [default: normal]")  # fmt: skip
nodes = _setting("nodes", "N", "Stop after N nodes; for MCTS, simulations.")
depth = _setting("depth", "D", "Stop at a depth of D steps.")
threads = _setting("threads", "N", "Search threads.  [default: all cores, if timed]")
memory = _setting("memory", "MB", "Memory for the tree or the table.")
seed = click.option("--seed", type=Whole(0, 2**64 - 1), metavar="N", default=0, help="Seed for random choices.")


_CHOICE_FLAGS = [
    changes,
    click.option("--number", type=Whole(0), metavar="N", help="Take the game with this number from a run's folder."),
    click.option("--line", type=Whole(1), metavar="N", help="Take the position on this line of a .jsonl file."),
    click.option("--step", type=Whole(0), metavar="N", help="Go back to the position after the record's N-th step."),
]


class Choice(NamedTuple):
    """Which position of a FILE argument is meant, and under which options."""

    changes: dict[str, object] | None = None
    number: int | None = None
    line: int | None = None
    step: int | None = None

    @property
    def singles_out(self) -> bool:
        return self.number is not None or self.line is not None

    def entries(self, file: str) -> Iterator[sources.Entry]:
        if self.number is not None:
            return iter([sources.entry_numbered(file, self.number)])
        return sources.entries(file) if self.line is None else iter([sources.entry_at(file, self.line)])

    def load(self, entry: sources.Entry, moves: str | None = None) -> Position:
        return self._advance(entry.load(changes=self.changes), moves, entry.place)

    def position(self, file: str, moves: str | None = None) -> Position:
        """The one position that is meant, after the steps of --moves."""
        if self.singles_out:
            return self.load(next(self.entries(file)), moves)
        try:
            return self._advance(sources.open_game(file, self.changes), moves, display_name(file))
        except sources.SeveralPositions as error:
            raise PositionError(f"{error}; choose with --line N, or a run's game with --number N") from None

    def _advance(self, position: Position, moves: str | None, place: str) -> Position:
        with located(place):
            if self.step is not None:
                position = rewind(position, Field(self.step, "--step"))
            return play_moves(position, Field(moves, "--moves"))


def choice(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the flags of a `Choice`, which the command gets as `choice`."""

    @wraps(command)
    def gathered(**flags: Any) -> Any:
        chosen = Choice(*map(flags.pop, Choice._fields))
        if chosen.number is not None and chosen.line is not None:
            raise click.UsageError("give --number or --line, not both", click.get_current_context())
        return command(choice=chosen, **flags)

    for flag in reversed(_CHOICE_FLAGS):
        flag(gathered)
    return gathered
