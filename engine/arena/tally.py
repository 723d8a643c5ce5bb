"""Counts results as records arrive, without keeping them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from trellis.arena.records import GameInfo, read_record, win_shares
from trellis.arena.repeats import Repeats
from trellis.arena.rotations import Rotations, Seated
from trellis.arena.sprt import Sprt, read_sprt
from trellis.base.errors import PositionError, printable
from trellis.base.fields import Field
from trellis.rules.contract import MAX_PLAYERS
from trellis.rules.seating import checked_teams

_STALE_GAMES = 400  # After this many repeats in a row, a sequential test has nothing more to learn.
_MISFIT = "its agents or its score do not fit this run"
_ROUNDING = 1e-5
_MOST_POINTS = 1e39  # Past any number of single precision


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
    """Needs only a run's settings and its records, never the game's rules.

    Two sides and one win make a duel, whose pairs of games are counted by outcome. Other sets go to `rotations`.
    """

    def __init__(self, settings: Mapping[str, Any]) -> None:
        def field(key: str) -> Field:
            return Field(settings.get(key), key)

        self.game = field("game").text()
        self.paired = field("kind").choice(["tournament", "selfplay"]) == "tournament"
        self.players, self.specs, self.names = (
            [item.text() for item in field(key).items(1000)] for key in ("players", "agents", "names")
        )
        if not 0 < len(set(self.players)) == len(self.players) <= MAX_PLAYERS:
            field("players").fail(f"expected 1 to {MAX_PLAYERS} different names")
        try:
            teams = checked_teams(settings.get("teams") or {}, self.players)
        except (TypeError, ValueError) as error:
            raise PositionError(printable(str(error))) from None
        self.sides = teams or {player: (player,) for player in self.players}
        self.for_points = field("for_points").flag(default=False)
        if not len(self.names) == len(self.specs) > (self.paired and len(self.sides) > 1):
            raise PositionError("expected the agents, and a name for each")
        self.sprt = None if field("sprt").missing else read_sprt(**field("sprt").entries(Sprt._fields))

        self.games = self.adjudicated = 0
        self.pairings: defaultdict[tuple[int, int], Counts] = defaultdict(Counts)  # For the lower-numbered agent
        self.first_side = Counts()
        sides = len(self.sides)
        set_size = 1 if not self.paired else sides if sides > 1 else len(self.specs)
        self.rotations = None if sides == 2 and not self.for_points else Rotations(sides, set_size, self.for_points)
        self.repeats: defaultdict[tuple[int, ...], Repeats] = defaultdict(Repeats)  # By the sides' agents, sorted
        self.by_side = [[[0] * 3 for _ in self.sides] for _ in self.specs]  # Each agent's losses, draws and wins there
        self._totals = [[0.0] * sides for _ in self.specs]  # Of its scores there
        self._captains = [self.players.index(players[0]) for players in self.sides.values()]
        self.forfeits: Counter[int] = Counter()
        self.first_forfeit: dict[int, GameInfo] = {}
        self.llr, self.verdict = 0.0, "undecided"
        self._repeats_in_a_row = 0
        self._all_below = 0  # Every game under this number is counted, and so are those in `_beyond`.
        self._beyond: set[int] = set()
        self._unpaired: dict[int, Seated] = {}

    def __contains__(self, number: int) -> bool:
        return number < self._all_below or number in self._beyond

    def add(self, line: bytes) -> GameInfo:
        record = read_record(line)
        info = record.info
        game, loser = self._by_sides(info)
        self._mark(info.number)
        is_new = self.repeats[tuple(sorted(game.agents))].add(record.identity)
        self._repeats_in_a_row = 0 if is_new else self._repeats_in_a_row + 1
        for side, agent in enumerate(game.agents):
            share = game.shares[side]
            self.by_side[agent][side][(share > 0) + (share > 1 - _ROUNDING)] += 1
            self._totals[agent][side] += game.scores[side]
        if self.rotations:
            self.rotations.add(game)
        else:
            self._add_duel(game)
        if info.end == "forfeit" and loser is not None:
            self.forfeits[game.agents[loser]] += 1
            self.first_forfeit.setdefault(game.agents[loser], info)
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
        """An agent's mean share of the win, or its mean points."""
        games = sum(map(sum, self.by_side[agent]))
        return sum(self._totals[agent]) / games if games else None

    def score_of_side(self, side: int) -> float | None:
        return sum(totals[side] for totals in self._totals) / self.games if self.games else None

    def _by_sides(self, info: GameInfo) -> tuple[Seated, int | None]:
        """The game, and the side that lost it if it was given up."""
        if len(info.agents) != len(self.players) or max(info.agents) >= len(self.specs):
            raise PositionError(_MISFIT)
        agents = [info.agents[captain] for captain in self._captains]
        if len(agents) > 1 and (len(set(agents)) == 1) == self.paired:
            raise PositionError(_MISFIT)
        if not self.rotations:
            if info.score not in (0, 0.5, 1):
                raise PositionError(_MISFIT)
            scores = [info.score, 1 - info.score]
            return Seated(info.number, agents, scores, scores), int(info.score > 0)
        if not info.returns or info.returns.keys() != set(self.players):
            raise PositionError(_MISFIT)
        scores = [sum(info.returns[player] for player in players) for players in self.sides.values()]
        if self.for_points:
            scores = [score / len(players) for score, players in zip(scores, self.sides.values(), strict=True)]
            fits = max(map(abs, scores)) < _MOST_POINTS
        else:
            least = 1 - _ROUNDING if len(scores) > 1 else 0
            fits = min(scores) >= 0 and least <= sum(scores) <= 1 + _ROUNDING
        if not fits:
            raise PositionError(_MISFIT)
        loser = next((side for side, players in enumerate(self.sides.values()) if info.loser in players), None)
        return Seated(info.number, agents, scores, win_shares(scores, loser, self.for_points)), loser

    def _add_duel(self, game: Seated) -> None:
        (first, second), half_points, partner = game.agents, int(2 * game.scores[0]), self._partner_of(game)
        self.first_side.add(half_points, partner)
        if first < second:
            self.pairings[first, second].add(half_points, None if partner is None else 2 - partner)
        elif second < first:
            self.pairings[second, first].add(2 - half_points, partner)

    def _mark(self, number: int) -> None:
        if number in self:
            raise PositionError(f"game {number} is recorded twice; delete this line")
        self.games += 1
        self._beyond.add(number)
        while self._all_below in self._beyond:
            self._beyond.remove(self._all_below)
            self._all_below += 1

    def _partner_of(self, game: Seated) -> int | None:
        """The first side's half points in the other game of the pair, if that has been counted."""
        if not self.paired:
            return None
        partner = self._unpaired.pop(game.number ^ 1, None)
        if partner is None:
            self._unpaired[game.number] = game
            return None
        if partner.agents != game.agents[::-1]:
            raise PositionError(f"its agents are not those of game {partner.number} with sides swapped")
        return int(2 * partner.scores[0])
