"""`trellis evaluate`: the static evaluation, with its terms."""

import click

import trellis
from trellis.cli import options
from trellis.cli.output import print_board, print_json, table
from trellis.cli.streams import echo
from trellis.net.evaluation import expected_returns
from trellis.rules.position import unwrap
from trellis.rules.traits import is_duel
from trellis.rules.wording import prospects, signed


@click.command("evaluate")
@click.argument("file")
@options.weights
@options.choice
@options.moves
@options.as_json
def command(file: str, choice: options.Choice, weights: str | None, moves: str | None, as_json: bool) -> None:
    """Explain a position's value without searching.

    Each term is a logit for the player whose turn it is: 0 is even, and +1 alone makes 73%.
    """
    position = choice.position(file, moves)
    evaluation = trellis.evaluate(position, weights=weights)
    values = None if is_duel(unwrap(position)[0]) else expected_returns(position, weights)
    if as_json:
        print_json(evaluation.to_dict() | ({"values": values} if values else {}))
        return
    print_board(position)
    if evaluation.terms:
        rows = [["term", evaluation.player, "meaning"]]
        rows += [[term.name, signed(term.logit, 2), term.meaning] for term in evaluation.terms]
        rows.append(["sum", signed(sum(term.logit for term in evaluation.terms), 2), ""])
        echo(f"\n{table(rows, '<><')}")
    verdict = prospects(position, values or {evaluation.player: evaluation.value}, exact=bool(position.result))
    echo(f"\n{click.style(verdict, bold=True)}")
