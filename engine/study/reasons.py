"""Why a turn is good or bad, in facts that the rules or a search can check. The weightiest come first."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from trellis.base.errors import PositionError, counted, quote
from trellis.base.fields import Field
from trellis.rules.narration import ending_words, turn_words
from trellis.rules.narrator import narrator_of, whose
from trellis.rules.position import Position, owner, play_moves, unwrap
from trellis.rules.trail import trail
from trellis.rules.wording import status, worth
from trellis.study import threats
from trellis.study.facts import FAIR_ODDS, POINT, Fact, haul, haul_words, line_sentences, odds_of, sentence
from trellis.study.judging import Judge, distance, mark_for, steps_between
from trellis.study.tactics import Undecided

_NEAR = 4  # The steps after a turn within which all others must lose, if it is to be called the only one
_MOST_COMPARISONS = 2
_CLEARLY_MORE = 1.3  # Times the legal moves


class Explanation(NamedTuple):
    """A player's decision beside the best one. Values are that player's, after each."""

    player: str
    steps: tuple[str, ...]
    words: str
    value: float
    better: tuple[str, ...]  # Empty if nothing is lost
    better_words: str
    loss: float
    mark: str | None
    why: str
    refutation: tuple[str, ...]  # Follows `steps`. Empty without a mark.
    facts: tuple[Fact, ...]

    def to_dict(self) -> dict[str, Any]:
        lists = {name: list(getattr(self, name)) for name in ("steps", "better", "refutation")}
        return self._asdict() | lists | {"facts": [fact.to_dict() for fact in self.facts]}


def explain(
    position: Position,
    steps: str | Iterable[str] | None = None,
    *,
    better: Iterable[str] | None = None,
    **settings: Any,
) -> Explanation:
    """Why some steps are good or bad; without any, why the best ones are best. The engine finishes a turn's steps.

    They are compared with the engine's choice, or with `better`. The settings are those of `review`.
    """
    judge = Judge(position, **settings)
    require_a_choice(position)
    given = position if steps is None else play_steps(position, steps)
    chosen = judge.decision_end(position, given)
    loss, best = 0.0, chosen
    for level in range(2):
        with judge.at_level(level):
            played = judge.best_end(position, chosen)
            if better is None:
                loss, best = judge.loss(position, played)
            else:
                best = judge.best_end(position, play_steps(position, better := list(better)))
                judge.look_for_wins(played, best)
                loss = max(0.0, judge.value(best, owner(position)) - judge.value(played, owner(position)))
            if not (mark := mark_for(loss / judge.unit(position, owner(position)))):
                break
    end = given if distance(position, given) > distance(position, chosen) else played
    facts, refutation = criticism(judge, position, played, end, best) if mark else (praise(judge, position, played), ())
    if loss and not mark:
        facts = [*(fact for fact in facts if fact.kind != "value"), _estimate(judge, position, played, best)]
    said, advised = steps_between(position, end), steps_between(position, best) if loss else ()
    return Explanation(
        owner(position), said, turn_words(position, said), judge.value(played, owner(position)),
        advised, turn_words(position, advised), loss, mark, why(facts), refutation, tuple(facts),
    )  # fmt: skip


def threat(position: Position, **settings: Any) -> Fact | None:
    """What another player threatens, if anything. The settings are those of `review`."""
    judge = Judge(position, **settings)
    return None if position.result else _threat_against(judge, position)


def require_a_choice(position: Position) -> None:
    if position.result or position.chances():
        raise PositionError(f"there is no move to explain: {status(position)}")


def why(facts: Iterable[Fact]) -> str:
    return " ".join(fact.text for fact in facts)


def play_steps(position: Position, steps: str | Iterable[str], name: str = "steps") -> Position:
    """The position after written steps, which must lie within the turn under way."""
    written = steps if isinstance(steps, str) or not isinstance(steps, Iterable) else list(steps)
    here, end = position, play_moves(position, Field(written, name))
    for step in steps_between(position, end):
        if owner(here) != owner(position) or (len(here.players) == 1 and here is not position and not here.chances()):
            raise PositionError(f"{name}: {quote(step)} belongs to the next turn; give the steps of one")
        here = here.play(step)
    return end


def criticism(
    judge: Judge, before: Position, played: Position, end: Position, better: Position
) -> tuple[list[Fact], tuple[str, ...]]:
    """What speaks against a decision and for a better one, and the steps that punish it after the `end` of its turn."""
    player = owner(before)
    faults, punished = _punishment(judge, before, played, end, better)
    if faults and faults[0].kind != "ends" and faults[0].player != player:
        faults += _old_threat(judge, before, faults[0], better)
    fatal = next((fact.within for fact in faults if fact.kind == "allows-win"), None)
    merits = list(_merits(judge, before, better, "the better turn", played, fatal))
    facts = faults + merits
    if not facts:
        facts += _own_threat(judge, before, better, played)
        facts += _comparisons(before, played, better)
    if not faults:
        facts += _reply(before, end, punished)
    return [*facts, _estimate(judge, before, played, better)], steps_between(end, punished)


def praise(judge: Judge, before: Position, chosen: Position) -> list[Fact]:
    """What speaks for a decision."""
    facts = list(_merits(judge, before, chosen, "it"))
    if chosen.result or any(fact.kind == "forces-win" for fact in facts):
        return facts
    steps, player = steps_between(before, chosen), owner(before)
    for rival in _rivals(judge, before):
        if lost := _win(judge, before, chosen, rival, "allows-win", "even so, {} can {}"):
            return [*facts, lost]
    danger = _threat_against(judge, before)
    if danger and _parries(judge, before, danger, chosen):
        facts[:0] = danger, danger._replace(kind="parries", text="This turn stops that.", against=steps)
    facts += _own_threat(judge, before, chosen)
    if not facts:
        facts += _comparisons(before, chosen, before)
        facts += _reply(before, chosen, judge.best_turn(chosen) if owner(chosen) != player else chosen)
    value = worth(before, player, judge.value(chosen, player), judge.analysis(chosen).exact)
    return [*facts, Fact("value", sentence(f"by the search, {player} can then expect {value}"), player, steps)]


def kind_of_mistake(before: Position, played: Position, better: Position, facts: Iterable[Fact]) -> str:
    """A name that mistakes of one sort share."""
    kinds = {fact.kind: fact for fact in facts}
    if "forces-win" in kinds or any(
        fact.kind == "ends" and fact.line == steps_between(before, better) for fact in facts
    ):
        return "missing a win"
    if "ends" in kinds:
        return "ending the game badly"
    if "ignores-threat" in kinds:
        return "overlooking a threat"
    if "allows-win" in kinds:
        return "allowing a win"
    for kind, name in (("allows-gain", "giving away {}"), ("gains", "passing up {}")):
        if kind in kinds:
            return name.format("points" if set(kinds[kind].counts) == {POINT} else "material")
    made, wanted = _kinds(before, played), _kinds(before, better)
    wrong, right = made - wanted, wanted - made
    if wrong and right:
        return f"{next(iter(wrong))} instead of {next(iter(right))}"
    if "threat" in kinds:
        return "passing up a threat"
    if "leaves" in kinds:
        ((name, difference),) = kinds["leaves"].counts.items()
        return f"leaving the other side more {name}" if difference > 0 else f"keeping fewer {name}"
    return f"{next(iter(wrong or made))} at the wrong spot"


# ---- What a turn allows


def _punishment(
    judge: Judge, before: Position, played: Position, end: Position, better: Position
) -> tuple[list[Fact], Position]:
    player, start = owner(before), distance(before, end)
    if end.result:
        return [_ends(before, played, "it")] if played.result else [], end
    lead = "it" if end == played else "as the turn went, it"
    for rival in _rivals(judge, before):
        if lost := _win(judge, before, end, rival, "allows-win", lead + " lets {} {}"):
            return [lost], judge.play(end, lost.line[start:])
    turned = _turn_over(judge, end, player)
    lead = lead if turned == end else "if the turn ends as is likeliest, it"
    if turned.result or owner(turned) == player:
        return [], judge.best_turn(end) if turned is end else turned
    rival = owner(turned)
    reply = threats.without_idle_chance(turned, judge.best_turn(turned), rival)
    line, start, odds = steps_between(before, reply), distance(before, turned), odds_of(turned, reply)
    luck = ", with luck," * (odds < 1)
    if rival not in _rivals(judge, before):  # A partner is next.
        return [], reply
    if judge.tactics.has_won(unwrap(reply)[1], before.players.index(rival)):
        return [
            Fact(
                "allows-win", line_sentences(f"{lead} lets {rival}{luck} win", turned, reply, rival), rival, line, start
            )
        ], reply
    gain = haul(turned, reply, rival)
    if gain and odds >= FAIR_ODDS and _net_loss(judge, before, turned) - _net_loss(judge, before, better):
        text = line_sentences(f"{lead} lets {rival}{luck} {haul_words(gain)}", turned, reply, rival)
        return [Fact("allows-gain", text, rival, line, start, counts=gain)], reply
    return [], reply


def _turn_over(judge: Judge, position: Position, player: str) -> Position:
    unfinished = not position.result and owner(position) == player and len(position.players) > 1
    return judge.best_turn(position) if unfinished else position


def _net_loss(judge: Judge, before: Position, chosen: Position) -> Counter[str]:
    """What the reply to a decision gains, but for its part of an even exchange."""
    player, turned = owner(before), _turn_over(judge, chosen, owner(before))
    if turned.result:
        return Counter()
    replied = judge.best_turn(turned)
    lost = haul(turned, replied, owner(turned))
    if set(lost) <= {POINT} or replied.result or owner(replied) != player:
        return lost
    return lost - haul(before, judge.best_turn(replied), player)


def _old_threat(judge: Judge, before: Position, fault: Fact, better: Position) -> Iterator[Fact]:
    blow, steps = threats.blow_of(before, fault), steps_between(before, better)
    stood = blow.steps and threats.mostly_lands(judge, blow, threats.waiting(judge, before, fault.player))
    if stood:
        yield fault._replace(kind="ignores-threat", text="That was threatened already.")
    if blow.steps and _parries(judge, before, fault, better):
        yield fault._replace(
            kind="parries", text=f"The better turn {'stops' if stood else 'avoids'} it.", against=steps
        )


def _parries(judge: Judge, before: Position, danger: Fact, chosen: Position) -> bool:
    turn_passes = not chosen.result and owner(chosen) == danger.player
    return turn_passes and threats.lands(judge, threats.blow_of(before, danger), chosen) is False


def _rivals(judge: Judge, position: Position) -> list[str]:
    return [position.players[seat] for seat in judge.tactics.rivals(position.players.index(owner(position)))]


def _threat_against(judge: Judge, position: Position) -> Fact | None:
    found = [fact for rival in _rivals(judge, position) if (fact := threats.find_threat(judge, position, rival))]
    return min(found, key=lambda fact: bool(fact.counts), default=None)


# ---- What a turn achieves


def _merits(
    judge: Judge,
    before: Position,
    chosen: Position,
    subject: str,
    other: Position | None = None,
    fatal: int | None = None,
) -> Iterator[Fact]:
    """With `other`, only those that it lacks. `fatal` is the steps after which that one loses."""
    player, steps = owner(before), steps_between(before, chosen)
    won = None if chosen.result else _win(judge, before, chosen, player, "forces-win", subject + " lets {} {}")
    if won or chosen.result:
        yield won or _ends(before, chosen, subject)
    elif (gain := haul(before, chosen, player)) and (other is None or gain - haul(before, other, player)):
        lesser = other and haul(before, other, player)
        rest = f", where this one only {haul_words(lesser, 's')}" if lesser else ""
        text = sentence(f"{subject} {haul_words(gain, 's')}{rest}")
        yield Fact("gains", text, player, steps, counts=gain, against=steps_between(before, other or before))
    if judge.is_deciding(before, chosen):
        return
    if won or judge.tactics.has_won(unwrap(chosen)[1], before.players.index(player)):
        yield from _only_win(judge, before, chosen, len(steps) + (won.within or 0 if won else 0))
    else:
        yield from _only_defence(judge, before, chosen, subject, [fatal] if fatal else range(_NEAR + 1))


def _ends(before: Position, end: Position, subject: str) -> Fact:
    text = sentence(f"{subject} ends the game: {ending_words(end)}")
    return Fact("ends", text, owner(before), steps_between(before, end))


def _win(judge: Judge, before: Position, here: Position, player: str, kind: str, lead: str) -> Fact | None:
    """A player's forced win from `here`. `lead` has places for the player and the deed."""
    end = judge.forced_win(here, player)
    if end is not None:
        within = distance(here, end)
    elif judge.is_proven(here, player, 1) and (found := judge.analysis(here)).ends_in:
        end, within = judge.play(here, found.moves[0].line), found.ends_in
    else:
        return None
    fact = Fact(kind, "", player, steps_between(before, end), distance(before, here), within)
    at_once = len(threats.blow_of(before, fact).steps) == within
    deed = "win at once" if at_once else f"force a win within {counted(within, 'step')}"
    return fact._replace(text=line_sentences(lead.format(player, deed), here, end, player))


def _only_win(judge: Judge, before: Position, chosen: Position, within: int) -> Iterator[Fact]:
    tactics, seat = judge.tactics, before.players.index(owner(before))
    with suppress(Undecided):
        tactics.allow(judge.proof_nodes)
        wins = tactics.decisions(unwrap(before)[1], lambda state, depth: tactics.wins(state, seat, within - depth))
        if all(end == unwrap(chosen)[1] for _, end in wins):
            text = "No other turn wins so soon."
            yield Fact("only-win", text, owner(before), steps_between(before, chosen), within=within)


def _only_defence(
    judge: Judge, before: Position, chosen: Position, subject: str, horizons: Iterable[int]
) -> Iterator[Fact]:
    tactics, player, steps = judge.tactics, owner(before), steps_between(before, chosen)
    rivals, start, goal = tactics.rivals(before.players.index(player)), unwrap(before)[1], unwrap(chosen)[1]

    def is_alone(within: int) -> bool:
        def holds(state: bytes, depth: int) -> bool:
            return not any(tactics.wins(state, rival, within - depth) for rival in rivals)

        return holds(goal, len(steps)) and all(end == goal for _, end in tactics.decisions(start, holds))

    with suppress(Undecided):
        tactics.allow(judge.proof_nodes)
        if all(end == goal for _, end in tactics.decisions(start, lambda state, depth: True)):
            yield Fact("only-legal", sentence(f"{subject} is the only legal one"), player, steps)
        elif within := next(filter(is_alone, (len(steps) + horizon for horizon in horizons)), None):
            text = sentence(f"{subject} is the only defence: any other turn loses within {counted(within, 'step')}")
            yield Fact("only-defence", text, player, steps, within=within)


def _own_threat(judge: Judge, before: Position, chosen: Position, other: Position | None = None) -> Iterator[Fact]:
    """What a decision threatens, unless the `other` does so too. That points are to be had is no news."""
    player = owner(before)
    counts_material = bool(narrator_of(judge.rules).material(unwrap(before)[1]))
    found = threats.find_threat(judge, chosen, player, wins_only=not counts_material)
    if found is None:
        return
    if other is None or not threats.mostly_lands(
        judge, threats.blow_of(chosen, found), threats.waiting(judge, other, player)
    ):
        text = f"{'After the better turn' if other else 'Now'} {found.text[:1].lower()}{found.text[1:]}"
        steps = steps_between(before, chosen)
        yield found._replace(text=text, line=steps + found.line, start=len(steps) + found.start, against=steps)


# ---- What differs after two turns


def _comparisons(before: Position, chosen: Position, other: Position) -> list[Fact]:
    """The counts that a decision leaves worse than another does or, if `other` is `before`, better than they were."""
    narrator, player, facts = narrator_of(unwrap(before)[0]), owner(before), []
    if chosen.result or other.result:
        return []
    found, compared = (narrator.assets(unwrap(end)[1]) for end in (chosen, other))
    counts = [
        (name, holder, found[name][seat], compared[name][seat])
        for name in found
        for seat, holder in enumerate(before.players)
        if holder == player or len(before.players) == 2
    ]
    if chosen.to_move == other.to_move == owner(chosen) != player and len(before.players) == 2:
        moves, fewer = len(chosen.moves()), len(other.moves())
        counts += [("legal moves", owner(chosen), moves, fewer)] * (moves >= _CLEARLY_MORE * fewer + 1)
    for name, holder, has, could in counts:
        favourable = (has > could) == (holder == player)
        if has != could and favourable == (other is before):
            when = "before" if other is before else "after the better turn"
            text = f"it leaves {holder} {'more' if has > could else 'fewer'} {name}: {has}, against {could} {when}"
            line, against = steps_between(before, chosen), steps_between(before, other)
            facts.append(Fact("leaves", sentence(text), holder, line, counts={name: has - could}, against=against))
    return facts[:_MOST_COMPARISONS]


def _reply(before: Position, end: Position, replied: Position) -> Iterator[Fact]:
    if distance(end, replied):
        lead = "play may go on" if owner(end) == owner(before) else "the strongest reply found is"
        text = line_sentences(lead, end, replied, owner(end))
        yield Fact("reply", text, owner(end), steps_between(before, replied), distance(before, end))


def _estimate(judge: Judge, before: Position, played: Position, better: Position) -> Fact:
    player = owner(before)
    has, could = (
        worth(before, player, judge.value(end, player), judge.analysis(end).exact) for end in (played, better)
    )
    source = "with best play" if judge.analysis(played).exact and judge.analysis(better).exact else "by the search"
    text = sentence(f"{source}, {whose(player)} expected score is {has} after it, and {could} after the better turn")
    return Fact("value", text, player, steps_between(before, played), against=steps_between(before, better))


def _kinds(before: Position, after: Position) -> Counter[str]:
    rules = unwrap(before)[0]
    return Counter(rules.kind_of(step.state, step.move) for step in trail(before, steps_between(before, after)))
