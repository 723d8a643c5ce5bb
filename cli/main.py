"""The two programs, `trellis` and `analyze`."""

import sys
from importlib import import_module

import click

from trellis import __version__
from trellis.cli import commands
from trellis.errors import PositionError, unknown


class _Commands(click.Group):
    """Imports a command's module only when that command runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        from pkgutil import iter_modules

        return sorted(module.name for module in iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        names = self.list_commands(ctx)
        if cmd_name not in names:
            ctx.fail(unknown("command", cmd_name, names))
        return _load(cmd_name)


def _load(name: str) -> click.Command:
    command: click.Command = import_module(f"{commands.__name__}.{name}").command
    return command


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


def _run(command: click.Command, name: str) -> None:
    try:
        command.main(prog_name=name)
    except PositionError as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(2)


def trellis() -> None:
    _run(group, "trellis")


def analyze() -> None:
    _run(_load("analyze"), "analyze")
