"""What a player would do if the others did nothing about it.

The rules have no null move, so the others *wait*: they make random turns. A turn is a threat if it wins, takes or
scores after at least half of those.
"""

from collections import Counter
from contextlib import suppress
from random import Random
from typing import NamedTuple

from trellis.base.errors import counted
from trellis.rules.narrator import doing
from trellis.rules.position import Position, owner, play_move, unwrap
from trellis.study.facts import FAIR_ODDS, Fact, haul, haul_words, line_sentences, odds_of
from trellis.study.judging import Judge, distance, steps_between
from trellis.study.tactics import Undecided

WAITS = 24
_PROPOSERS = 3  # The waits after which the engine looks for a threat
_LONGEST_WIN = 5  # Steps
_LONGEST_WAIT = 200


class Blow(NamedTuple):
    """Steps of a player, with what they must achieve."""

    player: str
    steps: tuple[str, ...]
    within: int | None  # A win in so many steps, these included; or else
    gain: Counter[str]


def find_threat(judge: Judge, position: Position, player: str, *, wins_only: bool = False) -> Fact | None:
    waits = waiting(judge, position, player)
    for propose in (_forced_win,) if wins_only else (_forced_win, _best_turn):
        for wait in waits[:_PROPOSERS]:
            if (proposal := propose(judge, wait, player)) and mostly_lands(judge, proposal[0], waits):
                return _fact(position, wait, *proposal)
    return None


def waiting(judge: Judge, position: Position, player: str) -> list[Position]:
    """Positions at the start of a player's next turn. The first step takes each of its forms, if they are few."""
    rng, rules, found = Random(0), judge.rules, dict[Position, None]()
    firsts = rng.sample(moves := rules.core.moves_of(unwrap(position)[1]), len(moves))
    for index in range(WAITS if firsts and len(position.players) > 1 else 0):
        here, away = position, False
        while not here.result and distance(position, here) < _LONGEST_WAIT:
            away |= owner(here) != player
            if away and owner(here) == player:
                found[here] = None
                break
            judge.check()
            state = unwrap(here)[1]
            drawn = rng.choices(rules.core.moves_of(state), rules.core.odds_of(state) or None)[0]
            here = play_move(here, firsts[index % len(firsts)] if here is position else drawn)
    return list(found)


def lands(judge: Judge, blow: Blow, position: Position) -> bool | None:
    """Whether a blow can be played from a position, and achieves there what it should. None if that stays open."""
    here, seat = position, position.players.index(blow.player)
    for step in blow.steps:
        if here.result:
            break
        if step not in here.moves() or owner(here) != blow.player:
            return False
        here = judge.play(here, [step])
    if judge.tactics.has_won(unwrap(here)[1], seat):
        return True
    if blow.within is None:
        return haul(position, here, blow.player) >= blow.gain
    with suppress(Undecided):
        judge.tactics.allow(judge.proof_nodes)
        return judge.tactics.wins(unwrap(here)[1], seat, blow.within - len(blow.steps))
    return None


def mostly_lands(judge: Judge, blow: Blow, waits: list[Position]) -> bool:
    return 2 * sum(bool(lands(judge, blow, wait)) for wait in waits) >= len(waits) > 0


def blow_of(position: Position, fact: Fact) -> Blow:
    """The first turn of what a fact says that its player can do."""
    here = position
    for step in fact.line[: fact.start]:
        here = here.play(step)
    steps: list[str] = []
    for step in fact.line[fact.start :]:
        if owner(here) != fact.player:
            break
        steps.append(step)
        here = here.play(step)
    by_luck = not fact.within and not fact.counts
    return Blow(fact.player, tuple(steps), len(steps) if by_luck else fact.within, Counter(fact.counts))


def _forced_win(judge: Judge, wait: Position, player: str) -> tuple[Blow, Position] | None:
    if (end := judge.forced_win(wait, player, _LONGEST_WIN)) is None:
        return None
    return blow_of(wait, Fact("threat", "", player, steps_between(wait, end), within=distance(wait, end))), end


def _best_turn(judge: Judge, wait: Position, player: str) -> tuple[Blow, Position] | None:
    end = without_idle_chance(wait, judge.best_turn(wait), player)
    steps = steps_between(wait, end)
    if judge.tactics.has_won(unwrap(end)[1], wait.players.index(player)):
        return Blow(player, steps, len(steps), Counter()), end
    gain = haul(wait, end, player)
    return (Blow(player, steps, None, gain), end) if gain and odds_of(wait, end) >= FAIR_ODDS else None


def without_idle_chance(before: Position, after: Position, player: str) -> Position:
    """The end of a turn without the outcomes of chance that close it, if they change nothing that is counted."""
    here = shortened = before
    for step in steps_between(before, after):
        chosen, here = not here.chances(), here.play(step)
        shortened = here if chosen else shortened
    idle = (
        shortened is not before and not after.result and haul(before, shortened, player) == haul(before, after, player)
    )
    return shortened if idle else after


def _fact(position: Position, wait: Position, blow: Blow, end: Position) -> Fact:
    lucky = odds_of(wait, end) < 1
    within = None if lucky else blow.within
    aim = haul_words(blow.gain) if blow.gain else "win"
    if within and within > len(blow.steps):
        aim += f" within {counted(within, 'step')}"
    text = line_sentences(f"{doing(blow.player, 'threaten')}{', with luck,' * lucky} to {aim}", wait, end, blow.player)
    return Fact("threat", text, blow.player, steps_between(position, end), distance(position, wait), within, blow.gain)
