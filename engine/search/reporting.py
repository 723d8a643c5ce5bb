"""Turns a result into an Analysis: tokens for moves, values for the player concerned, and the whole best turn."""

import math

from trellis.base.errors import printable
from trellis.cext.search.evaluator import Evaluator
from trellis.net.weights import calibrated
from trellis.rules.contract import CHANCE, FIRST, FOR_POINTS, SECOND, Rules
from trellis.rules.narration import reorderings
from trellis.rules.narrator import narrator_of
from trellis.rules.position import Position, unwrap
from trellis.rules.result import Line, SearchResult, values_of
from trellis.rules.traits import is_duel
from trellis.search.analysis import Analysis, RankedMove
from trellis.search.budget import Budget
from trellis.search.searcher import at_most, rank

_LONGEST_TURN = 64
_MOVES_WEIGHED = 12


def describe(position: Position, found: SearchResult, source: str, evaluator: Evaluator, budget: Budget) -> Analysis:
    rules, state = unwrap(position)
    seconds = budget.elapsed
    core = rules.core
    player, at_chance = core.owner_of(state), core.turn_of(state) == CHANCE
    odds = dict(zip(core.moves_of(state), core.odds_of(state), strict=True)) if at_chance else {}
    lines = list(found.lines) if found.values else _calibrated(found, source, evaluator, player, at_chance)
    turn = _whole_turn(rules, state, lines[0].moves, evaluator, budget) if lines and not at_chance else []
    if lines and len(turn) > len(lines[0].moves):
        lines[0] = lines[0]._replace(moves=turn)

    def ranked(line: Line) -> RankedMove:
        tokens = _tokens(rules, state, line.moves)
        value = values_of(line)[player]
        return RankedMove(tokens[0], value, line.exact, line.visits, tokens, line.ends_in, odds.get(line.moves[0]))

    moves = _worded(rules, state, lines, list(map(ranked, lines)), budget)
    values = values_of(lines[0] if turn and not found.values else found)
    ends_in = moves[0].ends_in if moves and found.exact else None
    if at_chance:
        if not found.exact and not found.values:
            values = tuple(
                sum(odds[line.moves[0]] * values_of(line)[each] for line in lines) for each in (FIRST, SECOND)
            )
        sure = found.exact and all(move.ends_in and move.value == moves[0].value for move in moves)
        ends_in = max(move.ends_in or 0 for move in moves) if sure else None
    if not core.traits & FOR_POINTS:
        values = tuple(min(max(value, 0.0), 1.0) for value in values)
    return Analysis(
        game=position.game,
        to_move=position.to_move,
        result=position.result,
        engine=source,
        player=rules.players[player],
        value=values[player],
        exact=found.exact,
        ends_in=ends_in,
        best=moves[0].move if turn else None,
        turn=moves[0].line[: len(turn)] if turn else (),
        moves=moves,
        nodes=found.nodes,
        depth=found.depth,
        seconds=seconds,
        by_player=tuple(zip(rules.players, values, strict=True)),
    )


def _calibrated(found: SearchResult, source: str, evaluator: Evaluator, player: int, at_chance: bool) -> list[Line]:
    """The lines of a search for two, with their values as they are shown, and in the order of those."""
    lines = [
        line if line.exact else line._replace(value=calibrated(evaluator, source, line.value, found.nodes))
        for line in found.lines
    ]
    if at_chance:
        return rank(lines, player)
    if found.reserve:
        return rank([*lines, found.reserve], player)[: len(lines)]
    if len({line.exact for line in lines}) < 2:
        return lines
    # Calibration keeps estimates in order, but moves them past proofs.
    return rank([at_most(line, found.value, player) for line in lines] if found.exact else lines, player)


def _worded(
    rules: Rules, state: bytes, lines: list[Line], moves: list[RankedMove], budget: Budget
) -> tuple[RankedMove, ...]:
    """The moves with their words. If the budget forbids it, no step is made that the search has not made."""
    late, narrator = budget.forbids_steps, narrator_of(rules)
    say = narrator.action if late else narrator.step
    twins = reorderings(rules, state, (line.moves[: -1 if late else None] for line in lines))
    return tuple(
        move._replace(words=printable(say(state, line.moves[0])), same_as=None if twin is None else moves[twin].move)
        for line, move, twin in zip(lines, moves, twins, strict=True)
    )


def _tokens(rules: Rules, state: bytes, moves: list[int]) -> tuple[str, ...]:
    tokens = []
    for place, move in enumerate(moves):
        if place:
            state = rules.core.after(state, moves[place - 1])
        tokens.append(rules.token(state, move))
    return tuple(tokens)


def _whole_turn(rules: Rules, state: bytes, moves: list[int], evaluator: Evaluator, budget: Budget) -> list[int]:
    """The mover's steps at the start of a line. If the search saw too few of them, the evaluation adds the rest."""
    core, turn = rules.core, list[int]()
    player, owner = core.turn_of(state), core.owner_of(state)

    def promise(move: int) -> float:
        if budget.forbids_steps:
            return -math.inf
        child = core.after(state, move)
        if not is_duel(rules):
            return (core.returns_of(child) or evaluator.values_of(child))[owner]
        result = core.result_of(child)
        logit = evaluator.logit_of(child) if result is None else 1000 * (result - 0.5)
        return -logit if player == SECOND else logit

    while core.turn_of(state) == player and len(turn) < _LONGEST_TURN:
        if len(turn) < len(moves):
            turn.append(moves[len(turn)])
        else:
            priors = core.candidates_of(state)
            turn.append(max(sorted(priors, key=priors.__getitem__, reverse=True)[:_MOVES_WEIGHED], key=promise))
        state = core.after(state, turn[-1])
    return turn
