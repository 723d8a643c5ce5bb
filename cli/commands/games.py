"""`trellis games`: the games and their options."""

import json

import click

from trellis.base.errors import PositionError, printable
from trellis.base.fields import Field
from trellis.cli import options
from trellis.cli.output import print_json, table
from trellis.cli.streams import echo
from trellis.rules import registry, sources
from trellis.rules.contract import Rules
from trellis.rules.position import unwrap
from trellis.rules.seating import Seats

_LONGEST_DEFAULT = 16


@click.command("games")
@click.argument("game", required=False)
@options.as_json
def command(game: str | None, as_json: bool) -> None:
    """List the games, or one GAME, with their options."""
    listed = _installed() if game is None else [type(unwrap(sources.open_game(game))[0])]
    if as_json:
        print_json({"games": [_describe(kind) for kind in listed]})
    else:
        echo("\n\n".join(map(_paragraph, listed)))


def _installed() -> list[type[Rules]]:
    kinds = []
    for name in registry.names():
        try:
            kinds.append(registry.find(Field(name)))
        except PositionError as error:  # One broken plug-in must not hide the other games.
            click.echo(f"warning: {error}", err=True)
    return kinds


def _describe(kind: type[Rules]) -> dict[str, object]:
    known = {name: option._asdict() for name, option in kind.known_options.items()}
    return {"name": kind.name, "summary": kind.summary, "players": list(kind.players), "options": known}


def _paragraph(kind: type[Rules]) -> str:
    seats = kind.known_options.get("players")
    players = seats.names[: max(seats.counts)] if isinstance(seats, Seats) else kind.players
    text = f"{click.style(kind.name, bold=True)}: {kind.summary}\n  players: {printable(', '.join(players))}"
    rows = [["  option", "default", "meaning"]]
    for name, option in kind.known_options.items():
        default = option.default if isinstance(option.default, str) else json.dumps(option.default)
        rows.append([f"  {name}", default if len(default) <= _LONGEST_DEFAULT else "(see new --full)", option.meaning])
    return f"{text}\n{table(rows, '<<<')}" if kind.known_options else text
