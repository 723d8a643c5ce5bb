"""Counts what happens in games of self-play, as their records arrive."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from trellis.arena.repeats import Repeats
from trellis.rules.contract import CHANCE, Rules, how_ended
from trellis.rules.position import Position, unwrap
from trellis.study.estimates import Average
from trellis.study.kinds import Choice, Kinds
from trellis.study.measures import CUT_SHORT
from trellis.study.sides import Seating, Sides, returns_in, values_in
from trellis.study.thinker import VARIED_STEPS

LEAD = 0.2  # A side leads from when its value is so far above all others, until another's is. For two, that is 60%.
KEPT_GAMES = 2000
_MAPPED_GAMES = 200  # Finding a step's cell may take a whole scene.
_SUSPECTS = 3


class Kept(NamedTuple):
    """What is needed to go back into a game."""

    number: int
    tokens: tuple[str, ...]  # Since the variant's start
    scores: list[float]
    first_uses: dict[tuple[int, str], tuple[int, int]]  # By side and kind: the step, and the searched steps before it
    suspects: tuple[int, ...]  # The steps after which the mover's value fell most


class Census:
    """It keeps counts, and only the first games themselves."""

    def __init__(self, start: Position) -> None:
        self._rules, self._start = unwrap(start)
        self._skipped, self._sides = len(start.history), Sides(start)
        scene = self._rules.scene(self._start)
        self._landings = scene and _Landings(self._rules, scene.cells)
        self.games = 0
        self.kept: list[Kept] = []
        self.seating, self.kinds = Seating(self._sides), Kinds(self._sides, self._rules.move_kinds)
        self.repeats, self.mapped = Repeats(), Repeats()  # Of all games, and of those in `cells`
        self.results: Counter[str] = Counter()
        self.endings: Counter[tuple[str, str]] = Counter()  # By ending and result
        self.lengths: Counter[int] = Counter()  # In turns
        self.turns, self.steps, self.branching, self.lead_changes = Average(), Average(), Average(), Average()
        self.comebacks = 0
        self.branching_by_tenth = [[0, 0] for _ in range(10)]  # Legal moves, and choices
        self.cells: list[defaultdict[str, Average]] = [defaultdict(Average) for _ in start.players]

    def add(self, record: Mapping[str, Any]) -> None:
        info, tokens, sides = record["info"], tuple(record["moves"][self._skipped :]), self._sides
        returns = returns_in(record)
        self.games += 1
        self.results[info["result"]] += 1
        self.steps.add(len(tokens))
        self.repeats.add(tokens)
        self.seating.add(returns, tokens)
        end, choices = self._replay(tokens, info["opening_steps"] - self._skipped)
        self._count_branching([choice.moves for choice in choices])
        self.kinds.add(choices, sides.scores(returns), tokens)
        unplayed = CUT_SHORT if info["end"] == "adjudicated" else info["end"]
        self.endings[how_ended(self._rules, end) if info["end"] == "rules" else unplayed, info["result"]] += 1

        course = [sides.returns(values) for values in (*map(values_in, info["search"]), returns)]
        leaders = [] if sides.alone else _leaders(course, sides.for_points)
        self.lead_changes.add(max(len(leaders) - 1, 0))
        self.comebacks += info["result"] != "draw" and any(sides.names[side] != info["result"] for side in leaders)
        if info["number"] < KEPT_GAMES:
            searched = [choice for choice in choices if choice.searched]
            free = [(index, choice) for index, choice in enumerate(searched) if choice.is_free]
            uses = {(choice.side, choice.kind): (choice.step, index) for index, choice in reversed(free)}
            self.kept.append(Kept(info["number"], tokens, sides.scores(returns), uses, _suspects(searched, course)))

    def _replay(self, tokens: tuple[str, ...], random_steps: int) -> tuple[bytes, list[Choice]]:
        """Count a game's turns and cells. Returns its last state and its actions."""
        rules, state = self._rules, self._start
        landings = self._landings if self.mapped.games < _MAPPED_GAMES else None
        choices: list[Choice] = []
        cells: Counter[tuple[int, str]] = Counter()
        turns, last_player = 0, None
        for step, token in enumerate(tokens):
            legal = rules.legal(state)
            if rules.core.turn_of(state) != CHANCE:
                player, side = rules.core.owner_of(state), self._sides.owner(state)
                turns, last_player = turns + (player != last_player or len(rules.players) == 1), player
                kinds = {move: rules.kind_of(state, move) for move in legal.values()}
                offered = frozenset(kinds.values())
                choices.append(Choice(step, side, len(legal), kinds[legal[token]], offered, step >= random_steps))
                if landings and (cell := landings.cell(state, token)):
                    cells[player, cell] += 1
            state = rules.core.after(state, legal[token])

        if landings:
            self.mapped.add(tokens)
        self.lengths[turns] += 1
        self.turns.add(turns)
        for (player, cell), count in cells.items():
            self.cells[player][cell].add(count)
        return state, choices

    def _count_branching(self, counts: list[int]) -> None:
        self.branching.add(sum(counts) / max(len(counts), 1))
        for index, count in enumerate(counts):
            tenth = self.branching_by_tenth[(20 * index + 10) // (2 * len(counts))]
            tenth[:] = tenth[0] + count, tenth[1] + 1


class _Landings:
    """Finds the cell that a step lands on, with few scenes, since they are slow.

    A token that spells out its cell, or has none, does so in the same place as every other token of its pattern.
    """

    def __init__(self, rules: Rules, cells: Iterable[str]) -> None:
        self._rules = rules
        self._names = re.compile(f"({'|'.join(map(re.escape, sorted(cells, key=len, reverse=True))) or '(?!)'})")
        self._places: dict[tuple[str, ...], int | None] = {}  # By what stands between the cells

    def cell(self, state: bytes, token: str) -> str | None:
        parts = self._names.split(token)
        pattern, named = tuple(parts[::2]), parts[1::2]
        if pattern in self._places:
            return None if (place := self._places[pattern]) is None else named[place]
        scene = self._rules.scene(state)
        step = scene.steps.get(token) if scene else None
        cell = step.cells[-1] if step and step.cells else None
        if cell is None or named.count(cell) == 1:
            self._places[pattern] = None if cell is None else named.index(cell)
        return cell


def _leaders(course: Iterable[list[float]], for_points: bool) -> list[int]:
    """The side that led, for each lead in turn. A lead in points is measured against the leader's."""
    leaders: list[int] = []
    for values in course:
        *_, second, best = sorted(values)
        margin = LEAD * abs(best) if for_points else LEAD - 1e-9
        if best - second > margin and leaders[-1:] != [values.index(best)]:
            leaders.append(values.index(best))
    return leaders


def _suspects(choices: Sequence[Choice], course: Sequence[list[float]]) -> tuple[int, ...]:
    """`course` has the values before each choice, and at the end. The first actions are varied on purpose."""
    falls = {
        choice.step: sum(course[index][choice.side] - later[choice.side] for later in course[index + 1 : index + 3])
        for index, choice in enumerate(choices)
        if index >= VARIED_STEPS and choice.moves > 1
    }
    return tuple(sorted(sorted(falls, key=falls.__getitem__, reverse=True)[:_SUSPECTS]))
