"""The same game in OpenSpiel, whose first player starts at the top: a2-a3 is a7a6 there, and a2xb3 is a7b6*."""

from typing import Any

GAME = "breakthrough"
_UPSIDE_DOWN = str.maketrans("12345678", "87654321", "-x")


def action(state: Any, token: str) -> int:
    return int(state.string_to_action(token.translate(_UPSIDE_DOWN) + "*" * ("x" in token)))
