"""Turns findings into an Analysis: tokens for moves, values for the player concerned, and the whole best turn."""

import math

from trellis.cext.search.evaluator import Evaluator
from trellis.net.weights import calibrated
from trellis.rules.contract import CHANCE, SECOND, Rules
from trellis.rules.position import Position, unwrap
from trellis.rules.result import Findings, Row
from trellis.search.analysis import Analysis, RankedMove
from trellis.search.budget import Budget
from trellis.search.searcher import at_most, rank

_LONGEST_TURN = 64
_MOVES_WEIGHED = 12


def describe(position: Position, findings: Findings, source: str, evaluator: Evaluator, budget: Budget) -> Analysis:
    rules, state = unwrap(position)
    seconds = budget.elapsed
    core = rules.core
    player, at_chance = core.owner_of(state), core.turn_of(state) == CHANCE
    odds = dict(zip(core.moves_of(state), core.odds_of(state), strict=True)) if at_chance else {}
    rows = [row if row.exact else row._replace(value=calibrated(evaluator, source, row.value)) for row in findings.rows]
    if at_chance:
        rows = rank(rows, player)
    elif len({row.exact for row in rows}) > 1:  # Calibration keeps the order of estimates, but moves them past proofs.
        if findings.exact:
            rows = [at_most(row, findings.value, player) for row in rows]
        rows = rank(rows, player)
    turn = _whole_turn(rules, state, rows[0].line, evaluator, budget) if rows and not at_chance else []
    if rows and len(turn) > len(rows[0].line):
        rows[0] = rows[0]._replace(line=turn)

    def for_player(value: float) -> float:
        return 1 - value if player == SECOND else value

    def ranked(row: Row) -> RankedMove:
        line = _tokens(rules, state, row.line)
        value = for_player(row.value)
        return RankedMove(line[0], value, row.exact, row.visits, line, row.ends_in, odds.get(row.line[0]))

    moves = tuple(map(ranked, rows))
    value = for_player(rows[0].value if turn else findings.value)
    ends_in = moves[0].ends_in if moves and findings.exact else None
    if at_chance:
        if not findings.exact:
            value = sum(move.value * (move.probability or 0) for move in moves)
        sure = findings.exact and all(move.ends_in and move.value == moves[0].value for move in moves)
        ends_in = max(move.ends_in or 0 for move in moves) if sure else None
    return Analysis(
        game=position.game,
        to_move=position.to_move,
        result=position.result,
        engine=source,
        player=rules.players[player],
        value=min(max(value, 0.0), 1.0),
        exact=findings.exact,
        ends_in=ends_in,
        best=moves[0].move if turn else None,
        turn=moves[0].line[: len(turn)] if turn else (),
        moves=moves,
        nodes=findings.nodes,
        depth=findings.depth,
        seconds=seconds,
    )


def _tokens(rules: Rules, state: bytes, line: list[int]) -> tuple[str, ...]:
    tokens = []
    for place, move in enumerate(line):
        if place:
            state = rules.core.after(state, line[place - 1])
        tokens.append(rules.token(state, move))
    return tuple(tokens)


def _whole_turn(rules: Rules, state: bytes, line: list[int], evaluator: Evaluator, budget: Budget) -> list[int]:
    """The mover's steps at the start of a line. If the search saw too few of them, the evaluation adds the rest."""
    core, turn = rules.core, list[int]()
    player = core.turn_of(state)

    def promise(move: int) -> float:
        if budget.forbids_steps:
            return -math.inf
        child = core.after(state, move)
        result = core.result_of(child)
        logit = evaluator.logit_of(child) if result is None else 1000 * (result - 0.5)
        return -logit if player == SECOND else logit

    while core.turn_of(state) == player and len(turn) < _LONGEST_TURN:
        if len(turn) < len(line):
            turn.append(line[len(turn)])
        else:
            priors = core.candidates_of(state)
            turn.append(max(sorted(priors, key=priors.__getitem__, reverse=True)[:_MOVES_WEIGHED], key=promise))
        state = core.after(state, turn[-1])
    return turn
