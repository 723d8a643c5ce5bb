"""What a token and a player's name may look like, and the numbers that a Python game's tokens get."""

import re
from collections.abc import Iterable

from trellis.base.errors import quote
from trellis.base.fields import plain
from trellis.cext.plugins.digest import digest
from trellis.rules.contract import MAX_PLAYERS

MAX_ACTIONS = 65_535
MAX_LENGTH = 60
_HASHED_ACTIONS = 4096
_MOST_REMEMBERED = 100_000


def flaw_in(token: object) -> str | None:
    """Why a record could not hold this token, if it could not."""
    if not isinstance(token, str) or not 0 < len(token) <= MAX_LENGTH:
        return f"a token is text of 1 to {MAX_LENGTH} characters"
    if re.search(r"[\s,;]", token) or not token.isprintable():
        return "a token has no spaces, commas, semicolons or control characters"
    if plain(token) != token:
        return f"a token is plain text in lower case, such as {quote(plain(token))}"
    if re.match(r"\d+[.)]|\.+$", token):
        return "a record would take it for a move number"
    return None


def check_players(players: object) -> None:
    listed = players if isinstance(players, tuple | list) else ()
    names = {name for name in listed if isinstance(name, str) and re.fullmatch(r"\w[\w-]*", name) and name.islower()}
    taken = ["chance", "draw", "loss"] if len(listed) == 1 else ["chance", "draw"]
    if not 0 < len(names.difference(taken)) == len(listed) <= MAX_PLAYERS:
        others = " and ".join(map(repr, taken))
        raise ValueError(f"`players` must be 1 to {MAX_PLAYERS} different words in lower case, other than {others}")


class Numbers(dict[str, int]):
    """The move of each token: the same in every process, whatever was played before.

    Where the game lists its tokens, that is the token's place among them, sorted by length and then by text.
    Otherwise it is a hash of the token. Looking up a bad token raises ValueError.
    """

    def __init__(self, listed: Iterable[str] | None) -> None:
        self._closed = listed is not None
        tokens = sorted(set(map(_checked, listed or ())), key=lambda token: (len(token), token))
        if self._closed and not 0 < len(tokens) <= MAX_ACTIONS:
            raise ValueError(f"{len(tokens)} tokens; expected 1 to {MAX_ACTIONS}")
        super().__init__((token, move) for move, token in enumerate(tokens))
        self.count = len(tokens) or _HASHED_ACTIONS

    def __missing__(self, token: str) -> int:
        move = digest(_checked(token)) % self.count
        if self._closed:
            raise ValueError(f"the token {quote(token)}, which tokens() does not list")
        if len(self) < _MOST_REMEMBERED:
            self[token] = move
        return move


def _checked(token: str) -> str:
    if flaw := flaw_in(token):
        raise ValueError(f"the token {quote(token)}; {flaw}")
    return token
