"""How a game is put into words. What it does not word itself is derived from its scene, scores and tokens."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import groupby

from trellis.base.errors import PositionError, counted
from trellis.rules.contract import CHANCE, Rules, how_ended, result_of


class Narrator:
    """A game may give a subclass from `Rules.narrator`. Phrases begin in lower case, and end without a stop."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def action(self, state: bytes, move: int) -> str:
        """A legal step, as an order to its player: "drop in column 4", "roll a tie". It does not make the step."""
        token, cells, label = self.rules.token(state, move), tuple[str, ...](), ""
        with suppress(PositionError):  # A fault of the scene is reported where it is drawn, and must not stop a search.
            if (scene := self.rules.scene(state)) and (step := scene.steps.get(token)):
                cells, label = step.cells, step.label[:1].lower() + step.label[1:]
        if len(cells) > 1:
            return f"{label or 'move'} from {cells[0]} to {cells[-1]}"
        if cells:
            return label if cells[0] in label.split() else f"{label or 'play'} on {cells[0]}"
        verb, colon, detail = token.partition(":")
        if label or (verb.isalpha() and len(verb) > 2):
            return label or f"{verb} {detail}".rstrip()
        if self.rules.core.turn_of(state) == CHANCE:
            return f"chance gives {token}"
        kind = self.rules.kind_of(state, move)
        return f"{'play' if kind == 'move' or colon else kind} {token}"

    def effects(self, state: bytes, move: int) -> list[str]:
        """What a step scores or takes, if `action` does not say it."""
        rules = self.rules
        before = self.points(state)
        after = before and self.points(rules.core.after(state, move))
        player = rules.players[rules.core.owner_of(state)]
        change = after[player] - before[player] if before and after else 0
        return [f"{'+' if change > 0 else '-'}{counted(abs(change), 'point')}"] if change else []

    def step(self, state: bytes, move: int) -> str:
        effects = self.effects(state, move)
        return self.action(state, move) + (f" ({', '.join(effects)})" if effects else "")

    def chances(self, state: bytes, moves: Sequence[int]) -> str:
        """Outcomes of chance in a row, as one phrase."""
        said = []
        for move in moves:
            said.append(self.step(state, move))
            state = self.rules.core.after(state, move)
        return listed(words + times(len(list(alike))) for words, alike in groupby(said))

    def prompt(self, state: bytes) -> str:
        """What is to be done in an unfinished game."""
        if self.rules.core.turn_of(state) == CHANCE:
            rolls = all(token.startswith("roll") for token in self.rules.legal(state))
            return "roll the dice" if rolls else "let chance decide"
        return "choose a move"

    def ending(self, state: bytes) -> str:
        """Who has won a finished game, and how."""
        rules = self.rules
        result, how, scores = str(result_of(rules, state)), how_ended(rules, state), rules.scores(state)
        aside = "" if how in ("win", "draw") else f" ({how})"
        last = rules.players[rules.core.owner_of(state)]
        if result == "draw":
            return f"the game is drawn{aside}"
        if len(rules.players) == 1:
            points = f" with {counted(scores[last], 'point')}" if scores else ""
            return f"the game {'is lost' if result == 'loss' else 'ends' if scores else 'is won'}{points}{aside}"
        if scores and result in scores:
            others = (str(points) for player, points in scores.items() if player != result)
            return f"{doing(result, 'win')}, with {scores[result]} against {listed(others)}{aside}"
        if aside and last != result and len(rules.players) == 2:  # Such as "three in a row", which is the loser's
            return doing(last, "lose") + aside
        return doing(result, "win") + aside

    def cause(self, state: bytes, move: int) -> str | None:
        """What makes a step possible that wins or takes something, where a newcomer would not see it."""
        return None

    def points(self, state: bytes) -> Mapping[str, int] | None:
        """The scores, if they are whole points that a player earns and keeps."""
        scores = self.rules.scores(state)
        if scores is None or any(points % 1 for points in scores.values()):
            return None
        return {player: int(points) for player, points in scores.items()}

    def material(self, state: bytes) -> Mapping[str, Sequence[int]]:
        """How many each player has of each thing that others can take, by its name in the singular."""
        return {}

    def assets(self, state: bytes) -> Mapping[str, Sequence[int]]:
        """Other counts that each player wants high, by their names in the plural."""
        return {}


def narrator_of(rules: Rules) -> Narrator:
    return own if isinstance(own := rules.narrator(), Narrator) else Narrator(rules)


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    *first, last = words
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def times(count: int) -> str:
    return {1: "", 2: " twice"}.get(count, f" {count} times")


def some(count: int, noun: str) -> str:
    """As in "an arrow" and "2 men"."""
    if count == 1:
        return f"{'an' if noun[0] in 'aeio' else 'a'} {noun}"
    return f"{count} {'men' if noun == 'man' else noun + 'es' if noun.endswith(('s', 'x', 'ch', 'sh')) else noun + 's'}"


def doing(player: str, verb: str) -> str:
    """As in "white wins" and "zombies win"."""
    return f"{player} {verb}{'' if player.endswith('s') else 's'}"


def whose(player: str) -> str:
    return f"{player}'{'' if player.endswith('s') else 's'}"
