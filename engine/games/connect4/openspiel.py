"""The same game in OpenSpiel."""

GAME = "connect_four"


def action(state: object, token: str) -> int:
    return int(token) - 1
