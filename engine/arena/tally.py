"""Counts results as records arrive, without keeping them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from trellis.arena.records import GameInfo, read_record
from trellis.arena.repeats import Repeats
from trellis.arena.sprt import Sprt, read_sprt
from trellis.base.errors import PositionError
from trellis.base.fields import Field

_STALE_GAMES = 400  # After this many repeats in a row, a sequential test has nothing more to learn.


class Counts:
    """Results from the worst to the best: of every game, of whole pairs, and of the games that lack a partner."""

    def __init__(self) -> None:
        self.games, self.pairs, self.singles = [0] * 3, [0] * 5, [0] * 3

    def add(self, half_points: int, partner: int | None) -> None:
        self.games[half_points] += 1
        if partner is None:
            self.singles[half_points] += 1
        else:
            self.singles[partner] -= 1
            self.pairs[half_points + partner] += 1


class Tally:
    """Needs only a run's settings and its records, never the game's rules."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        def field(key: str) -> Field:
            return Field(settings.get(key), key)

        self.game = field("game").text()
        self.paired = field("kind").choice(["tournament", "selfplay"]) == "tournament"
        self.players, self.specs, self.names = (
            [item.text() for item in field(key).items(1000)] for key in ("players", "agents", "names")
        )
        if len(self.players) != 2 or not len(self.names) == len(self.specs) > self.paired:
            raise PositionError("expected two players, the agents, and a name for each")
        self.sprt = None if field("sprt").missing else read_sprt(**field("sprt").entries(Sprt._fields))

        self.games = self.adjudicated = 0
        self.pairings: defaultdict[tuple[int, int], Counts] = defaultdict(Counts)  # For the lower-numbered agent
        self.repeats: defaultdict[tuple[int, int], Repeats] = defaultdict(Repeats)  # Likewise
        self.first_player = Counts()
        self.by_side = [([0] * 3, [0] * 3) for _ in self.specs]  # Each agent's losses, draws and wins on each side
        self.forfeits: Counter[int] = Counter()
        self.first_forfeit: dict[int, GameInfo] = {}
        self.llr, self.verdict = 0.0, "undecided"
        self._repeats_in_a_row = 0
        self._all_below = 0  # Every game under this number is counted, and so are those in `_beyond`.
        self._beyond: set[int] = set()
        self._unpaired: dict[int, GameInfo] = {}

    def __contains__(self, number: int) -> bool:
        return number < self._all_below or number in self._beyond

    def add(self, line: bytes) -> GameInfo:
        record = read_record(line)
        info = record.info
        first, second = info.agents
        if max(info.agents) >= len(self.specs) or (first == second) == self.paired or info.score not in (0, 0.5, 1):
            raise PositionError("its agents or its score do not fit this run")
        self._mark(info.number)
        is_new = self.repeats[min(first, second), max(first, second)].add(record.identity)
        self._repeats_in_a_row = 0 if is_new else self._repeats_in_a_row + 1
        half_points, partner = int(2 * info.score), self._partner_of(info)
        self.by_side[first][0][half_points] += 1
        self.by_side[second][1][2 - half_points] += 1
        self.first_player.add(half_points, partner)
        if first < second:
            self.pairings[first, second].add(half_points, None if partner is None else 2 - partner)
        elif second < first:
            self.pairings[second, first].add(2 - half_points, partner)
        if info.end == "forfeit":
            loser = info.agents[half_points > 0]
            self.forfeits[loser] += 1
            self.first_forfeit.setdefault(loser, info)
        self.adjudicated += info.end == "adjudicated"
        return info

    def test(self) -> bool:
        """Bring the sequential test up to date, and say whether it is over."""
        if self.sprt and (0, 1) in self.pairings:
            weight = self.repeats[0, 1].weight
            self.llr = self.sprt.llr([weight * count for count in self.pairings[0, 1].pairs])
            self.verdict = self.sprt.verdict(self.llr)
        return self.verdict != "undecided" or self.stale

    @property
    def stale(self) -> bool:
        """Whether a sequential test is undecided, and has long been given nothing but repeats."""
        return self.sprt is not None and self.verdict == "undecided" and self._repeats_in_a_row >= _STALE_GAMES

    def score_of(self, agent: int) -> float | None:
        """An agent's share of the points."""
        losses, draws, wins = map(sum, zip(*self.by_side[agent], strict=True))
        return (wins + draws / 2) / games if (games := wins + draws + losses) else None

    def _mark(self, number: int) -> None:
        if number in self:
            raise PositionError(f"game {number} is recorded twice; delete this line")
        self.games += 1
        self._beyond.add(number)
        while self._all_below in self._beyond:
            self._beyond.remove(self._all_below)
            self._all_below += 1

    def _partner_of(self, info: GameInfo) -> int | None:
        """The first player's half points in the other game of the pair, if that has been counted."""
        if not self.paired:
            return None
        partner = self._unpaired.pop(info.number ^ 1, None)
        if partner is None:
            self._unpaired[info.number] = info
            return None
        if partner.agents != info.agents[::-1]:
            raise PositionError(f"its agents are not those of game {partner.number} with sides swapped")
        return int(2 * partner.score)
