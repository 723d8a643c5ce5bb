"""trellis gtp"""

import sys

import click

from trellis.cli import options
from trellis.cli.streams import echo, require_input


@click.command("gtp")
@click.argument("game")
@options.engine
@options.seed
@options.choice
def command(game: str, choice: options.Choice, engine: str, seed: int) -> None:
    """Serve the engine over the Go Text Protocol.

    Commands come on standard input. GAME is a game's name or a position file, of a game in which stones are placed.
    """
    from trellis.agents.gtp_server import GtpServer

    require_input()
    lines = (line.decode(errors="replace") for line in sys.stdin.buffer)
    GtpServer(choice.position(game), engine, seed, echo).serve(lines)
