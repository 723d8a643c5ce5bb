"""Who sits at the table: the option that says how many play, and teams."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, cast

from trellis.base.fields import Field
from trellis.rules.options import Declared, declared_in

Teams = dict[str, tuple[str, ...]]


class Seats(Declared):
    """The option `players`. Users give a number, and the game sees so many names."""

    names: tuple[str, ...]
    counts: tuple[int, ...]

    def __get__(self, game: object, kind: type | None = None) -> object:
        return self.names[: self.default]

    def read(self, field: Field) -> int:
        count: int = super().read(field)
        if count not in self.counts:
            field.fail(f"expected {_either(self.counts)}, not {count}")
        return count


def seats(*names: str, counts: Sequence[int] = (), default: int | None = None) -> tuple[str, ...]:
    """Let users say how many play: with `players = seats("white", "black", "red")`, the first so many do.

    `counts` are the numbers that are allowed: from 2 up, unless given. The default is 2 if it may be, else the least.
    """
    allowed = tuple(sorted(counts or range(2, len(names) + 1)))
    if not allowed or not all(isinstance(count, int) and 0 < count <= len(names) for count in allowed):
        raise ValueError('seats() needs a name for each player there may be, as in seats("white", "black", "red")')
    usual = default or (2 if 2 in allowed else allowed[0])
    declared = Seats(usual, f"how many play: {_either(allowed)}", low=allowed[0], high=allowed[-1])
    declared.names, declared.counts = names, allowed
    declared.read(Field(usual, "the default"))
    return cast(tuple[str, ...], declared)


def _either(counts: Sequence[int]) -> str:
    is_run = len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1
    return f"{counts[0]} to {counts[-1]}" if is_run else " or ".join(map(str, counts))


def as_attributes(author: type, options: Mapping[str, Any]) -> dict[str, Any]:
    """Options as the game's own code reads them."""
    declared = declared_in(author)
    return {
        name: one.names[:value] if isinstance(one := declared.get(name), Seats) else value
        for name, value in options.items()
    }


def checked_teams(teams: object, players: Sequence[str], repetition: str | None = None) -> Teams:
    """The members of each team, in the order of their turns. `repetition` is the game's rule for it, if any."""
    if not isinstance(teams, Mapping) or not all(isinstance(members, tuple | list) for members in teams.values()):
        raise TypeError('`teams` must be a dict like {"us": ("north", "south"), "them": ("east", "west")}')
    if not teams:
        return {}
    listed = [member for members in teams.values() for member in members]
    if sorted(listed, key=str) != sorted(players) or not all(teams.values()) or not 1 < len(teams) < len(players):
        raise ValueError("`teams` must name each player once, in two or more teams, and fewer teams than players")
    for name, members in teams.items():
        is_word = isinstance(name, str) and re.fullmatch(r"\w[\w-]*", name) and name.islower()
        if not is_word or name in ("chance", "draw") or (name in players and list(members) != [name]):
            raise ValueError(f"a team cannot be called {name!r}; give it a word of its own, in lower case")
    if repetition == "loss":
        raise ValueError('one player cannot lose by repetition in a game of teams; make the repetition "scored"')
    ordered = {name: tuple(player for player in players if player in members) for name, members in teams.items()}
    return dict(sorted(ordered.items(), key=lambda team: players.index(team[1][0])))
