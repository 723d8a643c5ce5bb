"""trellis ugi"""

import sys

import click

from trellis.cli import options
from trellis.cli.streams import echo, require_input


@click.command("ugi")
@click.argument("game")
@options.engine
@options.choice
def command(game: str, choice: options.Choice, engine: str) -> None:
    """Serve the engine over the Universal Game Interface.

    Commands come on standard input. GAME, a game's name or a position file, is what `startpos` means.
    """
    from trellis.agents.ugi_server import UgiServer

    require_input()
    lines = (line.decode(errors="replace") for line in sys.stdin.buffer)
    UgiServer(choice.position(game), engine, echo).serve(lines)
