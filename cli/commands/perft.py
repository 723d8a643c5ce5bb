"""`trellis perft`: counts sequences of steps."""

import click

import trellis
from trellis.cext.search.perft import MAX_DEPTH
from trellis.cli import options
from trellis.cli.output import print_json
from trellis.cli.streams import echo


@click.command("perft")
@click.argument("file")
@click.argument("depth", type=options.Whole(0, MAX_DEPTH))
@click.option("--divide", is_flag=True, help="First give the count under each legal step.")
@options.choice
@options.moves
@options.as_json
def command(file: str, choice: options.Choice, depth: int, divide: bool, moves: str | None, as_json: bool) -> None:
    """Count the sequences of DEPTH steps.

    Outcomes of chance are steps too. The count stands alone on the last line.
    """
    position = choice.position(file, moves)
    tokens = position.moves() if divide and depth else []
    parts = {token: trellis.perft(position.play(token), depth - 1) for token in tokens}
    count = sum(parts.values()) if parts else trellis.perft(position, depth)
    if as_json:
        print_json({"depth": depth, "count": count} | ({"moves": parts} if divide else {}))
        return
    for token, part in parts.items():
        echo(f"{token} {part}")
    echo(str(count))
