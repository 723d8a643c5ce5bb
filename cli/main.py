"""The two programs, `trellis` and `analyze`."""

import os
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import NoReturn

import click

from trellis import __version__
from trellis.base.errors import OperationalError, PositionError, printable, quote, unknown
from trellis.cli import commands, interruption, streams
from trellis.rules import registry

_HELP = ["--help", "-h"]


class _Commands(click.Group):
    """Imports a command's module only when that command runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        files = os.listdir(commands.__path__[0])  # noqa: PTH208 - pathlib and pkgutil are slow to import
        return sorted(file.removesuffix(".py") for file in files if file.endswith(".py") and file[0].isalpha())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        names = self.list_commands(ctx)
        if cmd_name not in names:
            ctx.fail(unknown("command", cmd_name, names))
        return _load(cmd_name)


@cache
def _load(name: str) -> click.Command:
    command: click.Command = import_module(f"{commands.__name__}.{name}").command
    meaning = "Load a game from a .py file or a shared library, so that positions can name it."
    flag = click.option("--game", "game_files", metavar="FILE.py", multiple=True, expose_value=False,
                        callback=_register_games, help=meaning)  # fmt: skip
    return flag(command)


def _register_games(context: click.Context, parameter: click.Parameter, files: tuple[str, ...]) -> None:
    """Runs for every command, after any --help and before any code of a plug-in's."""
    if context.resilient_parsing:  # The shell is completing a word.
        return
    streams.reserve_output()
    for file in files:
        if registry.from_argument(file) is None:
            raise click.BadParameter(f"expected a .py file or a shared library, not {quote(file)}")


def _print_version(context: click.Context, parameter: click.Parameter, wanted: bool) -> None:
    if wanted:
        from trellis.cext import variant

        click.echo(f"trellis {__version__} ({variant.NAME} build)")
        context.exit()


@click.group("trellis", cls=_Commands)
@click.option("--version", is_flag=True, is_eager=True, expose_value=False, callback=_print_version,
              help="Show the version and the build in use.")  # fmt: skip
def group() -> None:
    """Analyse, play and study board games."""


def _run(command: click.Command, name: str) -> NoReturn:
    """Run a command, and turn whatever stops it into one message and a status."""
    streams.prepare()
    try:
        try:
            interruption.watch()
            status = command.main(prog_name=name, standalone_mode=False, help_option_names=_HELP, max_content_width=100)
        finally:
            interruption.exit_on_next()
    except (Exception, KeyboardInterrupt) as error:
        message, status = _explain(error, name)
        with suppress(OSError):
            if message:
                click.echo(message, err=True)
    sys.exit(status if isinstance(status, int) else 0)


def _explain(error: BaseException, name: str) -> tuple[str, int]:
    """The message and the status. A fault of the program's own is raised again."""
    if interruption.happened or isinstance(error, click.Abort | KeyboardInterrupt):
        return "interrupted", interruption.STATUS
    match error:
        case click.exceptions.NoArgsIsHelpError():
            return error.format_message(), 2
        case click.UsageError():
            cause = printable(" ".join(error.format_message().split()))
            return f"error: {cause} (see '{error.ctx.command_path if error.ctx else name} --help')", 2
        case click.ClickException():
            return f"error: {error.format_message()}", error.exit_code
        case PositionError():
            return f"error: {error}", 1 if isinstance(error, OperationalError) else 2
        case MemoryError():
            return "error: out of memory; try a smaller --memory", 1
        case OSError():
            streams.discard_output()
            place = f"{printable(str(error.filename))}: " if error.filename else ""
            return "" if isinstance(error, BrokenPipeError) else f"error: {place}{error.strerror or error}", 1
    raise error


def trellis() -> None:
    _run(group, "trellis")


def analyze() -> None:
    _run(_load("analyze"), "analyze")
