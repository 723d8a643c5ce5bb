"""Translates each hook of a game for each actor."""

from collections.abc import Callable
from typing import Any, NamedTuple

from trellis.kit import faults, hooks
from trellis.kit.board import Refused
from trellis.kit.compiler.sources import Sources
from trellis.kit.compiler.translator import Translator
from trellis.kit.compiler.unit import INT_LIMIT, Unit
from trellis.kit.compiler.values import FLOAT, ArrayRef, BoardRef, MoveRef, OfferRef, Static, Unsupported, Value
from trellis.kit.compiler.writer import Dead
from trellis.kit.fields import Slot
from trellis.kit.game import BoardGame
from trellis.kit.layout import Layout
from trellis.kit.moves import Family
from trellis.kit.numbering import Numbering
from trellis.kit.outline import Outline
from trellis.kit.patience import SETUP_EVENTS

HINTS = ("prior", "forcing", "irreversible")
MOST_PLANES = 256
_PARAMETERS = {
    "offer": "const State *board, Offers *offers, Offer *only_one",
    "step": "State *board, Move move",
    "skip": "State *board",
    "repeated": "State *board",
    "features": "const State *board, Set *planes, int64_t *levels",
    "terms": "const State *board, double *terms",
    "points": "const State *board, double *points",
    **dict.fromkeys(HINTS, "const State *board, Move move, double *answer"),
}


class Actor(NamedTuple):
    """A player, or chance in a player's turn."""

    mover: int
    by_chance: bool
    families: list[Family]
    functions: dict[str, str]  # The name of the C function for each hook


class Program:
    """A game's rules as C functions, with all that was learned about them on the way."""

    def __init__(self, game: BoardGame[Any], layout: Layout) -> None:
        self.game, self.layout = game, layout
        self.unit, self.sources = Unit(layout), Sources(game._sources)
        self.functions: list[str] = []
        self.actors = [
            Actor(mover, by_chance, [], {})
            for by_chance in (False, True)[: 1 + layout.has_chance]
            for mover in range(len(layout.players))
        ]
        for actor in self.actors:
            self._offer(actor)
        with faults.running(self.sources, faults.place_of(game, "moves"), SETUP_EVENTS):
            self.numbering = Numbering(layout.grid, (family for actor in self.actors for family in actor.families))
        self.piece_planes = 0
        for actor in self.actors:
            self._rules(actor)
            self._hints(actor)
        self.may_refuse = any(isinstance(site.error, Refused) for site in self.unit.sites)
        self.idle_family = self._idle_family() if self.may_refuse else None

    def outline(self) -> Outline:
        first_print = next((f"{place.file}, line {place.line}" for place in self.unit.prints), "")
        kinds = sorted({family.kind for actor in self.actors if not actor.by_chance for family in actor.families})
        families, endings = self.numbering.families, self.layout.endings
        return Outline(families, endings, self.piece_planes, self.may_refuse, first_print, kinds)

    def explain(self, status: int) -> Exception:
        """The error for what a hook returned."""
        is_site = 0 < abs(status) <= len(self.unit.sites)
        return (
            faults.blamed(self.sources, *self.unit.sites[abs(status) - 1])
            if is_site
            else faults.breach(self.game, status)
        )

    def _idle_family(self) -> Family | None:
        """A plain way to move a piece that all players have."""
        players = [actor for actor in self.actors if not actor.by_chance]
        plain = (one for one in self.numbering.families if one.verb in ("move", "step") and one.piece is None)
        return next((one for one in plain if all(one in actor.families for actor in players)), None)

    def _offer(self, actor: Actor) -> None:
        board = BoardRef("board", actor.mover, writable=False)
        offer = OfferRef(board, actor.by_chance, f"SLOTS_{self.actors.index(actor)}")
        method = "chances" if actor.by_chance else "moves"
        self._translate(actor, "offer", method, getattr(type(self.game), method), board, offer)
        actor.families.extend(offer.families)

    def _rules(self, actor: Actor) -> None:
        board = BoardRef("board", actor.mover, writable=True)
        if actor.families:
            flags = Static(actor.by_chance), Static(self.numbering.can_pass)
            self._translate(actor, "step", "after", hooks.take_step, board, MoveRef(actor.families), *flags)
        if self.game.overrides("blocked") and not actor.by_chance:
            self._translate(actor, "skip", "blocked", hooks.skip_turn, board)
        if self.game.overrides("repeated"):
            self._translate(actor, "repeated", "repeated", hooks.end_by_repetition, board)
        if self.game.for_points and not actor.by_chance:
            points = ArrayRef("points", "the scores", Slot("real"), len(self.layout.players))
            seen = BoardRef("board", actor.mover, writable=False)
            self._translate(actor, "points", "scores", hooks.write_points, seen, points)

    def _hints(self, actor: Actor) -> None:
        board = BoardRef("board", actor.mover, writable=False)
        if actor.by_chance:
            player = self.actors[actor.mover].functions
            actor.functions.update((hook, player[hook]) for hook in ("features", "terms") if hook in player)
        else:
            self._features(actor, board)
            if self.game.terms:
                terms = ArrayRef("terms", "the terms", Slot("real"), len(self.game.terms))
                self._translate(actor, "terms", "evaluate", hooks.write_terms, board, terms)
        for hint in HINTS if actor.families and not actor.by_chance else ():
            if self.game.overrides(hint):
                self._translate(actor, hint, hint, getattr(type(self.game), hint), board, MoveRef(actor.families))

    def _features(self, actor: Actor, board: BoardRef) -> None:
        planes = ArrayRef("planes", "a plane", Slot("cells"), MOST_PLANES)
        numbers = Slot("number", low=-INT_LIMIT, high=INT_LIMIT)
        levels = ArrayRef("levels", "a level", numbers, hooks.level_count(self.layout))
        count = self._translate(actor, "features", "planes", hooks.write_features, board, planes, levels)
        if not isinstance(count, Static) or (actor.mover and count.value != self.piece_planes):
            error = Unsupported(
                f"planes() must always return the same number of sets, and with the fields at most {MOST_PLANES}"
            )
            raise faults.blamed(self.sources, faults.place_of(self.game, "planes"), error)
        self.piece_planes = count.value

    def _translate(
        self, actor: Actor, hook: str, method: str, function: Callable[..., Any], *given: Value
    ) -> Value | None:
        t, answer = Translator(self.unit, self.sources, faults.place_of(self.game, method)), None
        try:
            answer = t.call(Static(function), [Static(self.game), *given], {})
            if hook in HINTS:
                answer = t.usable(answer, f"what {hook}() returns")
                t.emit(f"*answer = {t.code(answer if hook == 'prior' else t.truth(answer), FLOAT, 'a prior')};")
            elif hook == "offer" and not (isinstance(answer, Static) and answer.value is None):
                raise Unsupported(f"{method}() gives its moves to `offer`, and neither returns nor yields them")
        except Dead:
            pass
        except RecursionError:
            raise faults.blamed(
                self.sources, t.place, Unsupported("this is nested too deeply to be compiled")
            ) from None
        except (Exception, SystemExit) as error:
            raise faults.blamed(self.sources, t.place, error) from error
        name = actor.functions[hook] = f"{hook}_{len(self.functions)}"
        self.functions.append(
            f"static inline int {name}({_PARAMETERS[hook]}, int *fuel) {{\n{t.text()}\nreturn 0;\n}}\n"
        )
        return answer
