"""`trellis train`: learn a game by self-play."""

import shlex
from typing import TYPE_CHECKING, Any

import click

from trellis.base.errors import counted, printable
from trellis.base.spec import read_assignments
from trellis.cli import options
from trellis.cli.output import print_json
from trellis.cli.progress import interruptible, live_line
from trellis.cli.streams import echo
from trellis.rules import sources
from trellis.rules.wording import signed

if TYPE_CHECKING:
    from trellis.learn.checkpoint import Generation


@click.command("train")
@click.argument("game")
@click.option("--out", metavar="DIR", required=True, help="The run's folder. The same command resumes it.")
@click.option("--minutes", metavar="M", help="Train for this long in all.  [default: 10, unless --games is given]")
@click.option("--games", metavar="N", help="Train on this many games in all.")
@click.option("--option", "assignments", metavar="NAME=VALUE", multiple=True, help="Set an option; may be repeated.")
@click.option("--also", metavar="'NAME=VALUE ...'", multiple=True,
              help="Let the weights cover these options too, if they win a test there; may be repeated.")  # fmt: skip
@click.option(
    "--data", metavar="DIR", multiple=True, help="Learn the games of `trellis selfplay` too; may be repeated."
)
@click.option("--weights", metavar="FILE", help="Begin a new run with these weights.")
@click.option("--width", metavar="N", help="Hidden units: 64, 128, 192 or 256.  [default: 64]")
@click.option("--depth", metavar="D", help="Steps that self-play looks ahead, 1 to 4.  [default: 2]")
@click.option("--nodes", metavar="N", help="Self-play by a search of at least so many nodes, from the start.")
@click.option("--seed", metavar="N", help="Seed for the net and the games.  [default: 0]")
@click.option("--workers", metavar="N", help="Processes that play.  [default: one for each core]")
@click.option("--cluster", metavar="ADDRESS", help="Play on the Dask scheduler at this address.")
@options.as_json
def command(game: str, assignments: tuple[str, ...], also: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Learn a game by self-play.

    The best net so far is always in DIR/weights.npz, for --weights or an agent's weights=FILE. Ctrl-C saves the run.
    """
    from trellis.learn.trainer import TrainingProgress
    from trellis.learn.training import train

    start = sources.with_options(sources.open_game(game), read_assignments(assignments, "--option"))
    variants = [read_assignments(changes.split(), "--also") for changes in also]
    flags = [("option", assignments), ("also", also), ("data", settings["data"])]
    flags += [
        (name, (settings[name],))
        for name in ("minutes", "games", "width", "depth", "nodes", "seed", "weights")
        if settings[name]
    ]
    words = [word for name, values in flags for value in values for word in (f"--{name}", value)]
    origin = shlex.join(["trellis", "train", game, *words, "--out", "DIR"])
    shown = 0

    with interruptible() as stop, live_line() as show:

        def watch(progress: TrainingProgress) -> None:
            nonlocal shown
            for generation in progress.generations[shown:]:
                show("")
                click.echo(_describe(generation), err=True)
            shown = len(progress.generations)
            show(f"{progress.done:.0%}  {counted(progress.games, 'game')}  {counted(progress.positions, 'position')}")

        result = train(start, also=variants, command=origin, stop=stop, progress=watch, **settings)

    if as_json:
        print_json(result.to_dict())
    else:
        echo(f"{counted(result.games, 'game')} in {result.seconds:.0f} s: about {signed(result.elo, 0)} Elo")
        if also:
            echo(f"other options covered: {len(result.also)} of {len(also)}")
        echo(f"weights: {printable(result.weights)}")
    if not result.finished:
        click.echo("stopped; the same command resumes the run", err=True)
        raise SystemExit(130)


def _describe(generation: "Generation") -> str:
    start = f"generation {generation.number}: after {counted(generation.games, 'game')}"
    if generation.score is None:
        return f"{start} it is kept untested, for lack of time"
    return (
        f"{start} it scored {generation.score:.0%} in {generation.test_games} against the best: "
        f"{generation.elo:+.0f} Elo, {'kept' if generation.kept else 'dropped'}"
    )
