"""The two programs, `trellis` and `analyze`."""

import os
import sys
from functools import cache
from importlib import import_module
from typing import NoReturn

import click

from trellis import __version__, games
from trellis.cli import commands
from trellis.cli.output import complain, tolerate_any_terminal
from trellis.errors import PositionError, printable, quote, unknown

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
    meaning = "Load a game written in Python, so that positions can name it."
    flag = click.option("--game", "game_files", metavar="FILE.py", multiple=True, is_eager=True, expose_value=False,
                        callback=_register_games, help=meaning)  # fmt: skip
    return flag(command)


def _register_games(context: click.Context, parameter: click.Parameter, files: tuple[str, ...]) -> None:
    for file in files:
        if games.from_argument(file) is None:
            raise click.BadParameter(f"expected a .py file, not {quote(file)}")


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
    tolerate_any_terminal()
    try:
        status = command.main(prog_name=name, standalone_mode=False, help_option_names=_HELP, max_content_width=100)
        if sys.stdout:
            sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        sys.exit(2)
    except click.UsageError as error:
        cause = " ".join(error.format_message().split())
        _fail(f"{printable(cause)} (see '{error.ctx.command_path if error.ctx else name} --help')", 2)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except PositionError as error:
        _fail(str(error), 2)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(130)
    except MemoryError:
        _fail("out of memory; try a smaller --memory", 1)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Python would try the unwritten output again as it exits.
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        place = f"{printable(str(error.filename))}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}", 1)
    sys.exit(status if isinstance(status, int) else 0)


def _fail(message: str, status: int) -> NoReturn:
    complain(message)
    sys.exit(status)


def trellis() -> None:
    _run(group, "trellis")


def analyze() -> None:
    _run(_load("analyze"), "analyze")
