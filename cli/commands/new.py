"""`trellis new`: a starting file."""

import os
import random

import click

from trellis import storage
from trellis.cli import options, streams
from trellis.errors import PositionError, printable
from trellis.position import full_document, play_chance


@click.command("new")
@click.argument("game")
@options.choice
@options.moves
@click.option("--seed", type=options.Whole(0, 2**64 - 1), metavar="N", help="Play out the opening draws at random.")
@click.option("--full", is_flag=True, help="Spell out every option and the starting setup, for editing.")
@click.option(
    "--out", type=options.Destination(), metavar="FILE", help="Write to this file instead of standard output."
)
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def command(
    game: str,
    choice: options.Choice,
    moves: str | None,
    seed: int | None,
    full: bool,
    out: str | None,
    force: bool,
) -> None:
    """Write a position file for the start of a game.

    `trellis games` lists the games and their options.
    """
    position = choice.position(game, moves)
    if seed is not None:
        position = play_chance(position, random.Random(seed))
    data = storage.layout(full_document(position) if full else position.to_dict()).encode()
    if out is None or out == "-":
        streams.echo(data, nl=False)
    elif os.path.isfile(out) and not force:  # noqa: PTH113 - unlike Path.is_file, this never raises
        raise PositionError(f"{printable(out)}: exists already; --force replaces it")
    else:
        storage.write_atomically(streams.redirected(out), data)
        click.echo(f"wrote {printable(out)}", err=True)
