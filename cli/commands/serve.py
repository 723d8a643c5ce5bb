"""`trellis serve`: the analysis board in the browser."""

import threading
from importlib.util import find_spec

import click

from trellis.base.errors import PositionError
from trellis.cli import options
from trellis.cli.streams import echo


@click.command("serve")
@click.argument("file", required=False)
@click.option("--host", metavar="ADDRESS", default="127.0.0.1", help="Listen here instead of on this machine only.")
@click.option("--port", type=options.Whole(0, 65535), metavar="N", help="0 for any free one.  [default: from 8735 up]")
@click.option("--browser/--no-browser", default=True, help="Open the board in the browser.")
@click.option("--time", type=options.Whole(1, 86400), metavar="SECONDS", default=60, show_default=True,
              help="The longest that one search may run.")  # fmt: skip
@options.threads
@options.memory
@options.choice
def command(
    file: str | None,
    choice: options.Choice,
    host: str,
    port: int | None,
    browser: bool,
    time: int,
    threads: int | None,
    memory: int | None,
) -> None:
    """Analyse, play and edit in the browser.

    FILE is a game, a position file, a .jsonl file of games, or a tournament's folder.
    """
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise PositionError("the web board needs two more packages; install them with: pip install starlette uvicorn")
    import webbrowser

    from trellis.web import server
    from trellis.web.app import Site
    from trellis.web.guard import is_loopback
    from trellis.web.jobs import Jobs

    jobs = Jobs(time, threads, memory)
    if choice == options.Choice():
        site = server.site_for(file, jobs)
    elif file is None:
        raise click.UsageError("--option, --number, --line and --step need a FILE", click.get_current_context())
    else:
        site = Site(jobs, choice.position(file))
    listener = server.listen(host, port)
    url = server.url_of(listener)
    if not is_loopback(host):
        click.echo("warning: there is no password; whoever can reach this address can run searches here", err=True)
    echo(f"The board is at {url} (Ctrl-C stops it)")
    if browser:  # A browser that runs in the terminal does not return.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    server.Server(site, host).serve_on(listener)
