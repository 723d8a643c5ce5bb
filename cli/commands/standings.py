"""trellis standings"""

from pathlib import Path

import click

from trellis.cli import options
from trellis.cli.arena import print_standings


@click.command("standings")
@click.argument("folder", metavar="DIR")
@click.option("--csv", metavar="FILE", help="Also write the table for a spreadsheet.")
@click.option("--plot", metavar="PICTURE", help="Also draw the ratings, as .png, .svg or .pdf.")
@options.as_json
def command(folder: str, csv: str | None, plot: str | None, as_json: bool) -> None:
    """Show the results of a tournament, finished or still running."""
    from trellis.arena import export
    from trellis.arena.standings import standings

    results = standings(folder)
    if plot is not None:
        export.write_plot(results, Path(plot))
    if csv is not None:
        export.write_csv(results, Path(csv))
    print_standings(results, as_json)
