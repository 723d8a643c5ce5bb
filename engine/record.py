"""Reads the steps of a game as people write them down."""

import re

from trellis.errors import PositionError, nearest, quote
from trellis.fields import Field, plain
from trellis.games.rules import NOBODY, Rules

MAX_STEPS = 20_000
_LONGEST_PHRASE = 6  # In words, as in "dark draws a double fork"
_MOVE_NUMBER = re.compile(r"\d+(?:\.+|\))")
_WHOLE_NUMBER = re.compile(r"(\d+)\.0+")


def replay(rules: Rules, state: bytes, moves: Field) -> tuple[bytes, list[str]]:
    """Play a list of tokens, or a string of them, and return the state reached and each step's proper token."""
    phrases = _phrases(rules, moves)
    if sum(map(len, phrases)) > MAX_STEPS:
        moves.fail(f"more than the limit of {MAX_STEPS} steps")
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


def _phrases(rules: Rules, moves: Field) -> list[list[str]]:
    """The words of a record, without move numbers. No step spans two phrases."""
    texts = []
    for part in moves.items(MAX_STEPS) if moves.missing or isinstance(moves.value, list | tuple) else [moves]:
        is_number = isinstance(part.value, int | float) and not isinstance(part.value, bool)
        largest = 2**53 if isinstance(part.value, float) else 10**100
        texts += re.split(r"[,;]", plain(str(part.integer(0, largest)) if is_number else part.text()))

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
        return PositionError(f"{quote(token)} is illegal: the game is over")
    cause = rules.why_illegal(state, token)
    return PositionError(f"{quote(token)} is illegal: {cause}; nearest legal: {', '.join(nearest(token, legal, 4))}")
