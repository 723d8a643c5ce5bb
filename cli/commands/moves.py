"""`trellis moves`: the legal steps."""

import click

from trellis.cli import options
from trellis.cli.output import print_json
from trellis.cli.streams import echo
from trellis.rules.position import unwrap
from trellis.rules.traits import is_duel
from trellis.rules.wording import status


@click.command("moves")
@click.argument("file")
@options.choice
@options.moves
@options.as_json
def command(file: str, choice: options.Choice, moves: str | None, as_json: bool) -> None:
    """List the legal steps.

    One is printed on each line; an outcome of chance is followed by its probability.
    """
    position = choice.position(file, moves)
    tokens, chances = position.moves(), position.chances()
    if as_json:
        answer = {"to_move": position.to_move, "result": position.result, "moves": tokens, "chances": chances}
        print_json(answer | ({} if is_duel(unwrap(position)[0]) else {"returns": position.returns}))
        return
    click.echo(status(position), err=True)
    for token in tokens:
        echo(f"{token} {chances[token]:.6g}" if chances else token)
