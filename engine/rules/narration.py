"""Says steps, turns, lines and endings as a player would. Tokens are for files and for typing."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from trellis.base.errors import printable
from trellis.rules.contract import CHANCE, NOBODY, Rules
from trellis.rules.narrator import narrator_of
from trellis.rules.position import Position, unwrap
from trellis.rules.trail import Played, trail


class Phrase(NamedTuple):
    """One step of a player, or all the outcomes of chance that come in a row."""

    steps: tuple[str, ...]
    words: str


class SaidTurn(NamedTuple):
    player: str
    steps: tuple[str, ...]
    words: str
    phrases: tuple[Phrase, ...]


def step_words(position: Position, token: str) -> str:
    return turn_words(position, [token])


def turn_words(position: Position, tokens: Iterable[str]) -> str:
    """Some steps in a row. If they span several turns, each begins with its player."""
    turns = line_words(position, tokens)
    return turns[0].words if len(turns) == 1 else by_player(position, turns)


def by_player(position: Position, turns: Iterable[SaidTurn]) -> str:
    alone = len(position.players) == 1
    return "; ".join(turn.words if alone else f"{turn.player}: {turn.words}" for turn in turns)


def line_words(position: Position, tokens: Iterable[str]) -> list[SaidTurn]:
    rules = unwrap(position)[0]
    said = []
    for steps in turns_of(position, tokens):
        phrases = _phrases(rules, steps)
        player = rules.players[rules.core.owner_of(steps[0].state)]
        *first, last = (phrase.words for phrase in phrases)
        words = f"{', '.join(first)}, then {last}" if first else last
        said.append(SaidTurn(player, tuple(step.token for step in steps), words, phrases))
    return said


def ending_words(position: Position) -> str | None:
    """Who has won and how, or None while the game goes on."""
    rules, state = unwrap(position)
    return printable(narrator_of(rules).ending(state)) if position.result else None


def prompt(position: Position) -> str:
    """What is to be done now; nothing in a finished game."""
    rules, state = unwrap(position)
    return "" if position.result else printable(narrator_of(rules).prompt(state))


def turns_of(position: Position, tokens: Iterable[str]) -> list[list[Played]]:
    """Steps by turns. Chance belongs to the turn that it happens in. One who plays alone has a turn for each step."""
    core = unwrap(position)[0].core
    turns: list[list[Played]] = []
    for step in trail(position, tokens):
        alone = core.player_count == 1 and core.turn_of(step.state) != CHANCE
        if not turns or alone or core.owner_of(step.state) != core.owner_of(turns[-1][0].state):
            turns.append([])
        turns[-1].append(step)
    return turns


def still_deciding(rules: Rules, start: bytes, reached: bytes) -> bool:
    """Whether a *decision* goes on after a step: a player's steps up to chance or the end of the turn."""
    turn = rules.core.turn_of(reached)
    return turn == rules.core.turn_of(start) and turn not in (CHANCE, NOBODY) and rules.core.player_count > 1


def reorderings(rules: Rules, state: bytes, lines: Iterable[Sequence[int]]) -> list[int | None]:
    """For each line, the index of an earlier one whose first decision it makes, or begins, in another order."""
    decisions = [_first_decision(rules, state, line) for line in lines]
    several = [index for index, (tokens, _) in enumerate(decisions) if len(tokens) > 1]

    def leads_to(index: int, other: int) -> bool:
        (made, end), (wanted, goal) = decisions[index], decisions[other]
        for token in wanted if set(made) < set(wanted) else ():
            if token not in made and still_deciding(rules, state, end) and token in (legal := rules.legal(end)):
                end = rules.core.after(end, legal[token])
        return rules.identity(end) == rules.identity(goal)

    return [
        next((other for other in several if other < index and leads_to(index, other)), None)
        for index in range(len(decisions))
    ]


def _first_decision(rules: Rules, start: bytes, moves: Sequence[int]) -> tuple[list[str], bytes]:
    tokens, state = [], start
    for move in moves:
        tokens.append(rules.token(state, move))
        state = rules.core.after(state, move)
        if not still_deciding(rules, start, state):
            break
    return tokens, state


def _phrases(rules: Rules, steps: Sequence[Played]) -> tuple[Phrase, ...]:
    narrator, phrases = narrator_of(rules), []
    for by_chance, group in groupby(steps, lambda step: rules.core.turn_of(step.state) == CHANCE):
        run = list(group)
        if by_chance:
            words = narrator.chances(run[0].state, [step.move for step in run])
            phrases.append(Phrase(tuple(step.token for step in run), printable(words)))
        else:
            phrases += (Phrase((step.token,), printable(narrator.step(step.state, step.move))) for step in run)
    return tuple(phrases)
