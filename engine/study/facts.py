"""What a reason is made of: a sentence, with all that it takes to check it by replaying."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from trellis.base.errors import counted, printable
from trellis.rules.contract import CHANCE, sides_of
from trellis.rules.narration import by_player, ending_words, line_words, turns_of
from trellis.rules.narrator import listed, narrator_of, some
from trellis.rules.position import Position, unwrap
from trellis.rules.trail import trail
from trellis.study.judging import steps_between

POINT = "point"
FAIR_ODDS = 0.2  # A gain that takes more luck is not worth naming.
_MOST_TURNS = 4  # Of a longer line, only the start and the end are said.


class Fact(NamedTuple):
    """docs/reasons.md says what each kind claims of the other fields."""

    kind: str
    text: str
    player: str  # Who wins, gains, threatens or has
    line: tuple[str, ...]  # From the position in question
    start: int = 0  # How many steps of `line` lead up to what is claimed
    within: int | None = None  # The steps after those in which a win is forced
    counts: Mapping[str, int] = {}
    against: tuple[str, ...] = ()  # Other steps from the same position, for comparison

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"line": list(self.line), "counts": dict(self.counts), "against": list(self.against)}


def haul(before: Position, after: Position, player: str) -> Counter[str]:
    """The points that a player has scored between two positions, and the things that the rivals have lost."""
    rules, start = unwrap(before)
    narrator, end, seat = narrator_of(rules), unwrap(after)[1], before.players.index(player)
    side = next(side for side in sides_of(rules).values() if seat in side)
    gained, left = Counter[str](), narrator.material(end)
    for name, counts in narrator.material(start).items():
        lost = sum(count - left[name][other] for other, count in enumerate(counts) if other not in side)
        # Each step may place one thing. Any more have only changed sides, as discs do in Othello.
        gained[name] = lost - max(0, left[name][seat] - counts[seat] - len(steps_between(before, after)))
    if (scored := narrator.points(start)) and (reached := narrator.points(end)):
        gained[POINT] = reached[player] - scored[player]
    return +gained


def haul_words(gained: Mapping[str, int], ending: str = "") -> str:
    """As in "take 2 pawns and score 3 points". `ending` is that of the verbs."""
    things = [some(count, name) for name, count in gained.items() if name != POINT]
    parts = [f"take{ending} {listed(things)}"] if things else []
    return listed([*parts, f"score{ending} {counted(gained[POINT], POINT)}"] if POINT in gained else parts)


def odds_of(before: Position, after: Position) -> float:
    """The probability of the outcomes of chance between two positions."""
    core, odds = unwrap(before)[0].core, 1.0
    for step in trail(before, steps_between(before, after)):
        if core.turn_of(step.state) == CHANCE:
            odds *= core.odds_of(step.state)[core.moves_of(step.state).index(step.move)]
    return odds


def line_sentences(lead: str, before: Position, after: Position, player: str) -> str:
    """A claim about a player, with the line that shows it and its `aftermath`."""
    turns = line_words(before, steps_between(before, after))
    if len(turns) > _MOST_TURNS:
        claim = f"{lead} ({by_player(before, turns[:2])}; and in the end {by_player(before, turns[-1:])})"
    else:
        own = [turn.player for turn in turns] == [player]
        claim = f"{lead}: {turns[0].words}" if own else f"{lead} ({by_player(before, turns)})"
    return f"{sentence(claim)} {aftermath(before, after)}".rstrip()


def aftermath(before: Position, after: Position) -> str:
    """What makes the blow of a line's last turn possible, and how the game has ended, as far as there are words."""
    narrator, last_turn = narrator_of(unwrap(before)[0]), turns_of(before, steps_between(before, after))[-1]
    causes = (narrator.cause(step.state, step.move) for step in reversed(last_turn[-1 if after.result else 0 :]))
    return " ".join(sentence(part) for part in (next(filter(None, causes), None), ending_words(after)) if part)


def sentence(words: str) -> str:
    return printable(f"{words[:1].upper()}{words[1:]}.")
