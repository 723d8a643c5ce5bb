"""Decides whether a position is a puzzle, and writes it up."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import IntEnum

from trellis.rules.narration import line_words, still_deciding, turn_words
from trellis.rules.position import Position, owner, play_move, unwrap
from trellis.rules.trail import trail
from trellis.rules.wording import change_words
from trellis.search.engine import Engine
from trellis.study import reasons
from trellis.study.facts import aftermath, line_sentences, sentence
from trellis.study.judging import MARKS, Judge, distance, steps_between
from trellis.study.puzzle import Puzzle, bare
from trellis.study.tactics import LONGEST, Undecided

LONGEST_WIN = 11  # Steps
MARGIN = MARKS["blunder"]  # By which a turn is clearly best
WINNING = 0.85  # The value from which the search takes another turn to win too
_GLANCE = 32  # Nodes
_TOP = 6
_MOST_BRANCHES = 24


class Standard(IntEnum):
    """What is known of a puzzle's other turns, from the most down."""

    OUTRIGHT = 0  # It is proven that none ever wins.
    ONLY = 1  # None wins as soon, no proof finds a later win, and the search takes none for winning.
    QUICKEST = 2  # None wins as soon.
    BEST = 3  # Each is clearly worse. Nothing is proven.


class Composer:
    def __init__(self, judge: Judge, memory: int | None = None) -> None:
        self._judge, self._tactics = judge, judge.tactics
        self._glancer = Engine("auto:table=0", memory=min(memory or 16, 16))

    # ---- One turn wins.

    def win_length(self, position: Position) -> int | None:
        """The steps of the mover's shortest win, if a short proof finds one."""
        with suppress(Undecided):
            self._tactics.allow(self._judge.proof_nodes)
            return self._tactics.shortest_win(unwrap(position)[1], _seat(position), LONGEST_WIN)
        return None

    def proven(self, position: Position, steps: int) -> tuple[Standard, Puzzle] | None:
        """The puzzle in a position whose `win_length` is `steps`, if one turn alone has that win."""
        tactics, seat = self._tactics, _seat(position)
        try:
            tactics.allow(10 * self._judge.proof_nodes, afresh=False)
            orders = self._orders_of_the_win(position, steps)
            others = list(self._departures(position, orders))
            horizon = steps + (distance(position, orders[0]) - 1 if orders else 0)  # To the end of the winning turn
            if steps < 2 or not others or self._any_wins(position, others, horizon):
                return None
            solved = orders[0]
            end = _play(solved, tactics.line(unwrap(solved)[1], seat, steps - distance(position, solved)))
        except Undecided:
            return None
        standard, horizon = self._standard(position, others, horizon, 2 * distance(position, solved))
        outright, line = standard == Standard.OUTRIGHT, steps_between(position, end)
        if end is solved:
            why = aftermath(position, end)
        else:
            why = line_sentences("against the longest defence, play goes on", solved, end, owner(position))
        why += " No other turn wins." if outright else " No other turn wins so soon."
        own_turns = sum(turn.player == owner(position) for turn in line_words(position, line))
        return standard, Puzzle(
            bare(position), steps_between(position, solved), line, why, self._difficulty(position, solved, own_turns),
            steps, None if outright else horizon,
        )  # fmt: skip

    def _orders_of_the_win(self, position: Position, steps: int) -> list[Position]:
        """The end of the winning turn by each order of its steps; nothing if there are two such turns."""
        tactics, seat, orders = self._tactics, _seat(position), list[Position]()
        for moves, _ in tactics.decisions(
            unwrap(position)[1], lambda end, depth: tactics.wins(end, seat, steps - depth)
        ):
            orders.append(_play(position, moves))
            if orders[-1] != orders[0] or sorted(orders[-1].history) != sorted(orders[0].history):
                return []
        return orders

    def _any_wins(self, position: Position, others: list[Position], horizon: int) -> bool:
        seat = _seat(position)
        return any(self._tactics.wins(unwrap(other)[1], seat, horizon - distance(position, other)) for other in others)

    def _standard(self, position: Position, others: list[Position], horizon: int, stride: int) -> tuple[Standard, int]:
        """How sure it is that the other turns fail, and the steps within which they are proven to."""
        tactics, nodes = self._tactics, self._judge.proof_nodes
        if any(self._looks_won(other, owner(position)) for other in others):
            return Standard.QUICKEST, horizon
        with suppress(Undecided):
            tactics.allow(10 * nodes, afresh=False)
            for longer in range(horizon + stride, horizon + 4 * stride, stride):
                if self._any_wins(position, others, longer):
                    return Standard.QUICKEST, horizon
                horizon = longer
        # Where the end of the game is in sight, a solver could settle the matter, so a guess will not do.
        bounded = self._judge.rules.core.outlook_of(unwrap(position)[1])["latest"] <= LONGEST
        with suppress(Undecided):
            tactics.allow((100 if bounded else 5) * nodes, afresh=False)
            fail = all(tactics.cannot_win(unwrap(other)[1], _seat(position)) for other in others)
            return Standard.OUTRIGHT if fail else Standard.QUICKEST, horizon
        return Standard.QUICKEST if bounded else Standard.ONLY, horizon

    def _departures(self, position: Position, orders: list[Position]) -> Iterator[Position]:
        """The position after each legal step that leaves the solution, however far that has been followed."""
        paths = [steps_between(position, order) for order in orders]
        followed = {path[:length] for path in paths for length in range(len(path) + 1)}
        for prefix in sorted(followed.difference(paths)):
            here = self._judge.play(position, prefix)
            for move in self._tactics.ordered(unwrap(here)[1]):
                if steps_between(position, child := play_move(here, move)) not in followed:
                    yield child

    def _looks_won(self, position: Position, player: str) -> bool:
        self._judge.check()
        self._glancer.reset()
        found = self._glancer.analyze(position, nodes=16 * _GLANCE, top=1, hurry=True)
        return found.values[player] >= WINNING * self._judge.unit(position, player)

    # ---- One turn is clearly best.

    def clearly_best(self, position: Position) -> Puzzle | None:
        """A first search finds the turn. A deeper one must agree, and so must searches of the two best turns' ends."""
        judge, player = self._judge, owner(position)
        judge.forget()
        margin = MARGIN * judge.unit(position, player)
        first = self._alone_on_top(position, margin)
        if not first or (first[0].result and distance(position, first[0]) == 1):  # A win in one step is no puzzle.
            return None
        with judge.at_level(1):
            second = self._alone_on_top(position, margin)
            if not second or second[0] != first[0]:
                return None
            best, rival = second[0], judge.best_end(position, second[1])
            lead = judge.value(best, player) - judge.value(rival, player)
        if lead < margin:
            return None
        solution = steps_between(position, best)
        facts = reasons.praise(judge, position, best)
        next_best = turn_words(position, steps_between(position, rival))
        rest = f"the next best turn ({change_words(position, player, -lead)}) is: {next_best}"
        why = f"{reasons.why(facts)} {sentence(rest)}"
        difficulty = self._difficulty(position, best, min(len(solution), 3))
        return Puzzle(bare(position), solution, solution, why, difficulty, margin=round(lead, 4))

    def _alone_on_top(self, position: Position, margin: float) -> tuple[Position, Position] | None:
        """The one end of the decision that is within a margin of the best, and the best departure from it."""
        judge, ends, rivals = self._judge, set[Position](), dict[Position, float]()
        unexplored, floor = [position], None
        for _ in range(_MOST_BRANCHES):
            here = unexplored.pop()
            rows = judge.search(here, top=_TOP).moves
            judge.check()
            floor = rows[0].value - margin if floor is None else floor
            if len(rows) == _TOP and rows[-1].value > floor:
                return None
            for row in rows:
                child = here.play(row.move)
                if row.value <= floor:
                    rivals[child] = row.value
                elif still_deciding(judge.rules, unwrap(position)[1], unwrap(child)[1]):
                    unexplored.append(child)
                else:
                    ends.add(child)
            if len(ends) > 1 or not unexplored:
                break
        if unexplored or len(ends) != 1 or not rivals:
            return None
        return ends.pop(), max(rivals, key=rivals.__getitem__)

    # ---- How hard it is

    def _difficulty(self, position: Position, end: Position, turns: int) -> float:
        rules, solution = self._judge.rules, steps_between(position, end)
        choices = math.prod(len(rules.core.moves_of(step.state)) for step in trail(position, solution))
        self._glancer.reset()
        glance = self._glancer.analyze(position, nodes=_GLANCE, top=1, hurry=True)
        return round(turns + math.log10(choices) / 2 + (glance.best not in solution), 1)


def _play(position: Position, moves: Iterable[int]) -> Position:
    for move in moves:
        position = play_move(position, move)
    return position


def _seat(position: Position) -> int:
    return position.players.index(owner(position))
