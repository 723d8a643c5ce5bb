"""Counts what happens in games of self-play, as their records arrive."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from trellis.arena.repeats import Repeats
from trellis.rules.contract import CHANCE, how_ended
from trellis.rules.position import Position, unwrap
from trellis.study.estimates import Average
from trellis.study.measures import CUT_SHORT

LEAD = 0.6  # A player leads from this expected score on, until the other reaches it.
_MAPPED_GAMES = 1000  # Finding a step's cell may take a whole scene.


class Census:
    """It keeps counts, and no games."""

    def __init__(self, start: Position) -> None:
        self._rules, self._start = unwrap(start)
        self._skipped = len(start.history)
        self._has_scene = self._rules.scene(self._start) is not None
        self._cell_of: dict[str, str | None] = {}
        self.games = 0
        self.repeats, self.mapped = Repeats(), Repeats()  # Of all games, and of those in `cells`
        self.results: Counter[str] = Counter()
        self.endings: Counter[tuple[str, str]] = Counter()  # By ending and result
        self.lengths: Counter[int] = Counter()  # In turns
        self.turns, self.steps, self.branching, self.lead_changes = Average(), Average(), Average(), Average()
        self.comebacks = 0
        self.branching_by_tenth = [[0, 0] for _ in range(10)]  # Legal moves, and choices
        self.kinds: defaultdict[str, Average] = defaultdict(Average)
        self.cells: tuple[defaultdict[str, Average], ...] = (defaultdict(Average), defaultdict(Average))

    def add(self, record: Mapping[str, Any]) -> None:
        info, tokens = record["info"], tuple(record["moves"][self._skipped :])
        self.games += 1
        self.results[info["result"]] += 1
        self.steps.add(len(tokens))
        self.repeats.add(tokens)
        end = self._replay(tokens)
        unplayed = CUT_SHORT if info["end"] == "adjudicated" else info["end"]
        self.endings[how_ended(self._rules, end) if info["end"] == "rules" else unplayed, info["result"]] += 1
        leaders = _leaders([*(note["value"] for note in info["search"]), info["score"]])
        self.lead_changes.add(max(len(leaders) - 1, 0))
        self.comebacks += info["score"] != 0.5 and len(leaders) > 1

    def _replay(self, tokens: tuple[str, ...]) -> bytes:
        """Count a game's turns, choices and cells, and return its last state."""
        rules, state = self._rules, self._start
        mapping = self._has_scene and self.mapped.games < _MAPPED_GAMES
        choices: list[int] = []
        kinds: Counter[str] = Counter()
        cells: Counter[tuple[int, str]] = Counter()
        turns, last_player = 0, None
        for token in tokens:
            legal, player = rules.legal(state), rules.core.turn_of(state)
            if player != CHANCE:
                turns, last_player = turns + (player != last_player), player
                choices.append(len(legal))
                kinds[rules.kind_of(state, legal[token])] += 1
                if mapping and (cell := self._landing(state, token)):
                    cells[player, cell] += 1
            state = rules.core.after(state, legal[token])

        if mapping:
            self.mapped.add(tokens)
        self.lengths[turns] += 1
        self.turns.add(turns)
        self.branching.add(sum(choices) / max(len(choices), 1))
        for index, count in enumerate(choices):
            tenth = self.branching_by_tenth[(20 * index + 10) // (2 * len(choices))]
            tenth[:] = tenth[0] + count, tenth[1] + 1
        for kind, count in kinds.items():
            self.kinds[kind].add(count)
        for (player, cell), count in cells.items():
            self.cells[player][cell].add(count)
        return state

    def _landing(self, state: bytes, token: str) -> str | None:
        """The cell that a step lands on. A token that spells out its cell, or has none, is alike in any position."""
        if token in self._cell_of:
            return self._cell_of[token]
        scene = self._rules.scene(state)
        cells = {name: step.cells[-1] if step.cells else None for name, step in scene.steps.items()} if scene else {}
        self._cell_of |= {name: cell for name, cell in cells.items() if cell is None or cell in name}
        return cells.get(token)


def _leaders(values: Iterable[float]) -> list[bool]:
    """Whether the first player led, for each lead in turn."""
    leaders: list[bool] = []
    for value in values:
        if max(value, 1 - value) >= LEAD and leaders[-1:] != [value > 0.5]:
            leaders.append(value > 0.5)
    return leaders
