"""trellis ugi"""

import sys

import click

from trellis.cli import options
from trellis.sources import open_game


@click.command("ugi")
@click.argument("game")
@options.engine
def command(game: str, engine: str) -> None:
    """Serve the engine over the Universal Game Interface.

    Commands come on standard input. GAME, a game's name or a position file, is what `startpos` means.
    """
    from trellis.arena.ugi_server import UgiServer

    lines = (line.decode(errors="replace") for line in (sys.stdin.buffer if sys.stdin else ()))
    UgiServer(open_game(game), engine, click.echo).serve(lines)
