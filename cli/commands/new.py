"""`trellis new`: a starting file."""

import os
import random

import click

from trellis.base import storage
from trellis.base.errors import PositionError, printable, quote
from trellis.base.fields import Field, bare
from trellis.cli import options, streams
from trellis.rules import registry
from trellis.rules.position import full_document, play_chance
from trellis.rules.saving import layout


@click.command("new")
@click.argument("game", required=False)
@options.choice
@options.moves
@click.option("--seed", type=options.Whole(0, 2**64 - 1), metavar="N", help="Play out the opening draws at random.")
@click.option("--full", is_flag=True, help="Spell out every option and the starting setup, for editing.")
@click.option(
    "--out", type=options.Destination(), metavar="FILE", help="Write to this file instead of standard output."
)
@click.option("--rules", type=options.Destination(), metavar="NAME.py", help="Write the rules of a new game instead.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def command(
    game: str | None,
    choice: options.Choice,
    moves: str | None,
    seed: int | None,
    full: bool,
    out: str | None,
    rules: str | None,
    force: bool,
) -> None:
    """Write a position file for the start of a game, or the rules of a new game.

    `trellis games` lists the games and their options. With --rules, GAME is a game of the library to start from.
    """
    if rules is not None:
        if choice != options.Choice() or (moves, seed, full, out) != (None, None, False, None):
            raise click.UsageError("--rules goes only with a GAME and --force")
        _write(rules, _draft(rules, game), force)
        return
    if game is None:
        raise click.UsageError("give a GAME, or --rules NAME.py for a game of your own")
    position = choice.position(game, moves)
    if seed is not None:
        position = play_chance(position, random.Random(seed))
    _write(out, layout(full_document(position) if full else position.to_dict()), force)


def _draft(file: str, model: str | None) -> str:
    from trellis.kit.drafts import draft

    model = model and Field(model, "GAME").choice(registry.LIBRARY, kind="library game")
    name, text = draft(os.path.basename(file), model)  # noqa: PTH119
    if bare(name) in registry.BUILT_IN:
        raise PositionError(f"{quote(name)} is a built-in game; give the file another name")
    return text


def _write(out: str | None, text: str, force: bool) -> None:
    if out is None or out == "-":
        streams.echo(text.encode(), nl=False)
    elif os.path.isfile(out) and not force:  # noqa: PTH113 - unlike Path.is_file, this never raises
        raise PositionError(f"{printable(out)}: exists already; --force replaces it")
    else:
        storage.write_atomically(streams.redirected(out), text.encode())
        click.echo(f"wrote {printable(out)}", err=True)
