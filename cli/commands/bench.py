"""`trellis bench`: the speed of the core on this machine."""

import click

from trellis.cext import variant
from trellis.cli import options
from trellis.cli.output import print_json, table
from trellis.cli.streams import echo
from trellis.rules import registry, sources
from trellis.search import speed


@click.command("bench")
@click.argument("names", metavar="[GAME]...", nargs=-1)
@click.option("--quick", is_flag=True, help="Do a tenth of the work.")
@options.changes
@options.as_json
def command(names: tuple[str, ...], quick: bool, changes: dict[str, object] | None, as_json: bool) -> None:
    """Print the speed of each game and search on one thread, and a signature of the searches' behaviour."""
    starts = [sources.open_game(name, changes) for name in names or registry.BUILT_IN]
    by_game = [list(speed.measure(start, 0.1 if quick else 1.0)) for start in starts]
    signature = speed.signature([each for speeds in by_game for each in speeds])
    if as_json:
        rates = {speeds[0].game: {each.work: round(each.per_second) for each in speeds} for speeds in by_game}
        print_json({"build": variant.NAME, "signature": signature, "per_second": rates})
        return
    rows = [["a second", *(each.work for each in by_game[0])]]
    rows += [[speeds[0].game, *(f"{each.per_second:,.0f}" for each in speeds)] for speeds in by_game]
    echo(table(rows, "<" + ">" * len(by_game[0])))
    echo(f"build: {variant.NAME}\nsignature: {signature}")
