"""`trellis show`: the board, in the terminal or as a picture."""

import click

from trellis.cli import options
from trellis.cli.output import print_board


@click.command("show")
@click.argument("file")
@click.option("--out", type=options.Destination(), metavar="PICTURE", help="Write a .svg or .png file instead.")
@options.choice
@options.moves
def command(file: str, choice: options.Choice, out: str | None, moves: str | None) -> None:
    """Show the board, or draw it as a picture."""
    position = choice.position(file, moves)
    if out is None:
        print_board(position)
    else:
        from trellis.draw import save_picture

        save_picture(position, out)
