"""The registry of games."""

from importlib import import_module

from trellis.fields import Field
from trellis.games.rules import Rules

BUILT_IN = {
    "centerpede": "trellis.games.centerpede.rules:Centerpede",
    "creepers": "trellis.games.creepers.rules:Creepers",
    "cups": "trellis.games.cups.rules:Cups",
    "connect4": "trellis.games.connect4.rules:Connect4",
    "breakthrough": "trellis.games.breakthrough.rules:Breakthrough",
}


def names() -> list[str]:
    """Every game that a position file may name."""
    return list(BUILT_IN)


def find(name: Field) -> type[Rules]:
    module, _, attribute = BUILT_IN[name.choice(names(), kind="game")].partition(":")
    kind: type[Rules] = getattr(import_module(module), attribute)
    return kind
