"""Reads the steps of a game as people write them down."""

import numbers
import re
from collections.abc import Iterable

from trellis.base.document import MAX_BYTES
from trellis.base.errors import PositionError, nearest, quote
from trellis.base.fields import Field, plain
from trellis.rules.contract import NOBODY, Rules, board_of

MAX_STEPS = 20_000
_MOST_WORDS = 4 * MAX_STEPS  # Leaves room for move numbers.
_TOO_LONG = f"more than the limit of {MAX_STEPS} steps"
_LONGEST_PHRASE = 6  # In words, as in "dark draws a double fork"
_MOVE_NUMBER = re.compile(r"\d+(?:\.+|\))")
_TURN_BAR = re.compile(r"(?<!\S)\|(?!\S)")  # As an analysis prints its lines
_WHOLE_NUMBER = re.compile(r"(\d+)\.0+")


def replay(rules: Rules, state: bytes, moves: Field) -> tuple[bytes, list[str]]:
    """Play a list of tokens, or a string of them, and return the state reached and each step's proper token."""
    phrases = _phrases(rules, moves)
    if sum(map(len, phrases)) > MAX_STEPS:
        moves.fail(_TOO_LONG)
    tokens: list[str] = []
    number = 0
    for words in phrases:
        start = 0
        while start < len(words):
            number += 1
            try:
                token, move, length = _next_step(rules, state, words[start : start + _LONGEST_PHRASE])
            except PositionError as error:
                moves.fail(f"step {number}: {error}")
            start += length
            if move is not None:
                state = rules.core.after(state, move)
                tokens.append(token)
    return state, tokens


def read_step(rules: Rules, state: bytes, text: str) -> tuple[str, int | None]:
    """The proper token of one written step, and its move: None for a step that the rules accept and ignore."""
    legal = rules.legal(state)
    if text in legal:
        return text, legal[text]
    token = _resolve(rules, state, plain(text).split())
    if token not in legal and not rules.ignores(state, token):
        raise _illegal(rules, state, token, legal)
    return token, legal.get(token)


def turns(rules: Rules, state: bytes, tokens: Iterable[str]) -> list[tuple[str, list[str]]]:
    """Legal tokens grouped into turns, each with its player's name. Chance belongs to the turn that it happens in."""
    grouped: list[tuple[str, list[str]]] = []
    for token in tokens:
        player = rules.players[rules.core.owner_of(state)]
        if not grouped or grouped[-1][0] != player:
            grouped.append((player, []))
        grouped[-1][1].append(token)
        state = rules.core.after(state, rules.legal(state)[token])
    return grouped


def written(step: Field) -> str:
    """The text of a step, which may be given as a number where tokens are digits."""
    if isinstance(step.value, bool) or not isinstance(step.value, numbers.Real):
        return step.text()
    return str(step.integer(0, 10**100 if isinstance(step.value, numbers.Integral) else 2**53))


def _phrases(rules: Rules, moves: Field) -> list[list[str]]:
    """The words of a record, without move numbers. No step spans two phrases."""
    parts = moves.items(MAX_STEPS) if moves.missing or isinstance(moves.value, list | tuple) else [moves]
    record = ",".join(map(written, parts))
    if len(record) > MAX_BYTES or len(record.split(maxsplit=_MOST_WORDS)) > _MOST_WORDS:
        moves.fail(_TOO_LONG)
    texts = re.findall(r"[^,;]+", _TURN_BAR.sub(",", plain(record)))
    if len(texts) > _MOST_WORDS:
        moves.fail(_TOO_LONG)

    phrases: list[list[str]] = []
    pending = None  # A move number that no step has followed yet. Dropping it could lose a step written `4.`.
    for text in texts:
        phrases.append([])
        for word in text.split():
            if whole := _WHOLE_NUMBER.fullmatch(word):
                word = whole[1]
            elif number := _MOVE_NUMBER.match(word):
                if pending:
                    moves.fail(f"no step follows the move number {quote(pending)}")
                pending, word = number[0], word[number.end() :]
                phrases.append([])
            if word.strip("."):
                pending = None
                phrases[-1] += rules.split(word)
    if pending:
        moves.fail(f"no step follows the move number {quote(pending)}")
    return phrases


def _next_step(rules: Rules, state: bytes, words: list[str]) -> tuple[str, int | None, int]:
    """The step that some words begin with, and how many of them it takes. One word is tried first, then the most."""
    legal = rules.legal(state)
    if words[0] in legal:
        return words[0], legal[words[0]], 1
    for length in range(len(words), 0, -1):
        token = _resolve(rules, state, words[:length])
        if token in legal or rules.ignores(state, token):
            return token, legal.get(token), length
    # Blame the longest phrase that the game understands, or the pieces of a token that spaces tore apart.
    lengths = range(len(words), 1, -1)
    length = next((n for n in lengths if rules.interpret(state, " ".join(words[:n]))), 1)
    while length < len(words) and not (words[length - 1][-1].isalnum() and words[length][0].isalnum()):
        length += 1
    raise _illegal(rules, state, _resolve(rules, state, words[:length]), legal)


def _resolve(rules: Rules, state: bytes, words: list[str]) -> str:
    return rules.interpret(state, " ".join(words)) or "".join(words)


def _illegal(rules: Rules, state: bytes, token: str, legal: dict[str, int]) -> PositionError:
    if rules.core.turn_of(state) == NOBODY:
        how = " by repetition" if rules.core.ended_by_repetition(state) else ""
        return PositionError(f"{quote(token)} is illegal: the game is over{how}")
    if rules.core.repetition and token in rules.legal(board_of(rules, state)):
        count = rules.core.repetition_count
        cause = "it would repeat an earlier position" if count == 2 else f"a position may not come up {count} times"
    else:
        cause = rules.why_illegal(state, token)
    return PositionError(f"{quote(token)} is illegal: {cause}; nearest legal: {', '.join(nearest(token, legal, 4))}")
