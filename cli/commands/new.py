"""`trellis new`: a starting file."""

import os
import random

import click

from trellis import sources, storage
from trellis.cli import options
from trellis.errors import PositionError, printable
from trellis.fields import Field
from trellis.position import full_document, play_chance, play_moves
from trellis.spec import read_assignments


@click.command("new")
@click.argument("game")
@click.option("--option", "assignments", metavar="NAME=VALUE", multiple=True, help="Set an option; may be repeated.")
@options.moves
@click.option("--seed", type=options.Whole(0, 2**64 - 1), metavar="N", help="Play out the opening draws at random.")
@click.option("--full", is_flag=True, help="Spell out every option and the starting setup, for editing.")
@click.option("--out", metavar="FILE", help="Write to this file instead of standard output.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def command(
    game: str,
    assignments: tuple[str, ...],
    moves: str | None,
    seed: int | None,
    full: bool,
    out: str | None,
    force: bool,
) -> None:
    """Write a position file for the start of a game.

    `trellis games` lists the games and their options.
    """
    position = sources.with_options(sources.open_game(game), read_assignments(assignments, "--option"))
    position = play_moves(position, Field(moves, "--moves"))
    if seed is not None:
        position = play_chance(position, random.Random(seed))
    data = storage.layout(full_document(position) if full else position.to_dict()).encode()
    if out in (None, "-"):
        click.echo(data, nl=False)
    elif os.path.isfile(out) and not force:  # noqa: PTH113 - unlike Path.is_file, this never raises
        raise PositionError(f"{printable(out)}: exists already; --force replaces it")
    else:
        storage.write_atomically(out, data)
        click.echo(f"wrote {printable(out)}", err=True)
