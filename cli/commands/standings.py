"""trellis standings"""

from pathlib import Path

import click

from trellis.cli import options, streams
from trellis.cli.arena import print_standings


@click.command("standings")
@click.argument("folder", metavar="DIR")
@click.option("--csv", type=options.Destination(), metavar="FILE", help="Also write the table for a spreadsheet.")
@click.option(
    "--plot", type=options.Destination(), metavar="PICTURE", help="Also draw the ratings, as .png, .svg or .pdf."
)
@options.as_json
def command(folder: str, csv: str | None, plot: str | None, as_json: bool) -> None:
    """Show the results of a tournament, finished or still running."""
    from trellis.arena import export
    from trellis.arena.standings import standings

    results = standings(folder)
    if plot is not None:
        export.write_plot(results, Path(plot))
    if csv is not None:
        export.write_csv(results, Path(streams.redirected(csv)))
    print_standings(results, as_json)
