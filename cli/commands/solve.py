"""`trellis solve`: the exact value of a position."""

from threading import Event
from typing import Any

import click

import trellis
from trellis.cli import answers, interruption, options
from trellis.cli.progress import interruptible, live_line, progress_bar, ticking


@click.command("solve")
@click.argument("file")
@click.option("--time", type=options.Seconds(), help="Give up a search after this long.  [default: never]")
@click.option("--top", type=options.Whole(1), metavar="K", default=1, help="Prove the best K moves.  [default: 1]")
@options.threads
@options.memory
@options.choice
@options.moves
@options.as_json
def command(file: str, choice: options.Choice, moves: str | None, as_json: bool, **settings: Any) -> int:
    """Prove the exact value of a position.

    A game that fits into --memory is solved whole, with its cycles and dice. A larger one for two is searched until
    its value is proven, --time is up, or you press Ctrl-C.
    """
    position = choice.position(file, moves)
    with interruptible() as stop:
        analysis = answers.report(position, lambda: _prove(position, stop, settings), as_json)
    if not analysis.exact:
        click.echo("warning: stopped before a proof; the value is an estimate", err=True)
    return interruption.STATUS if stop.is_set() else 0


def _prove(position: trellis.Position, stop: Event, settings: dict[str, Any]) -> trellis.Analysis:
    """A table's build has a bar. A proof has no measure of its progress, so it has a clock and the latest estimate."""
    estimate, building = "", False

    def on_progress(so_far: trellis.Analysis) -> None:
        nonlocal estimate
        estimate = f"; so far {answers.headline(position, so_far)}"

    def on_build(fraction: float) -> None:
        nonlocal building
        building = True
        advance(fraction)

    def tick(seconds: float) -> None:
        if not building:
            show(f"proving for {seconds:.0f} s{estimate}")

    with live_line() as show, progress_bar("solving the whole game") as advance, ticking(tick):
        return trellis.solve(position, stop=stop, progress=on_progress, on_build=on_build, **settings)
