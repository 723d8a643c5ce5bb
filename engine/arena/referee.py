"""Plays one game between agents. The referee does so by a run's plan, and writes the record."""

import random
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from time import monotonic
from typing import Any, NamedTuple

import msgspec

from trellis.agents.abandonment import stop_if_abandoned
from trellis.agents.agent import NO_LIMITS, Agent, Forfeit, Killed, Limits, LiveGame, Resigned
from trellis.agents.stopwatch import Stopwatch
from trellis.arena.explorer import Exploration, Explorer
from trellis.arena.openings import Opening, draw_outcome, random_steps
from trellis.arena.plan import Clock, Plan
from trellis.arena.records import win_shares
from trellis.rules.contract import (
    CHANCE,
    MAX_PLAYERS,
    NOBODY,
    Rules,
    by_side,
    is_for_points,
    player_for,
    result_for,
    sides_of,
    widened,
)
from trellis.rules.position import unwrap
from trellis.rules.record import MAX_STEPS
from trellis.rules.traits import is_duel

CLOCK_MARGIN = 0.05  # Seconds by which a player may overstep its clock, for the delay of pipes and schedulers
_PLAYERS = tuple(map(player_for, range(MAX_PLAYERS + 2)))  # By turn


class Outcome(NamedTuple):
    returns: list[float]  # By player
    fault: Forfeit | None = None
    loser: int | None = None  # The player whose fault it was


class Begun(NamedTuple):
    """A game after its opening, with the start of its record."""

    game: LiveGame
    last_step: int
    document: dict[str, Any]
    info: dict[str, Any]


def play_game(
    game: LiveGame,
    agents: Sequence[Agent],
    seeds: Sequence[int],
    make_dice: Callable[[], random.Random],
    last_step: int,
    limits: Limits = NO_LIMITS,
    clock: Clock | None = None,
    poll: Callable[[], None] = stop_if_abandoned,
) -> Outcome:
    """Play on until the game ends, or is stopped at its last step. Each player has an agent and a seed.

    `poll` is called before each step, and may raise an error to give the game up.
    """
    rules, player, dice, timer = game.rules, 0, None, clock and _Timer(clock, len(agents))
    try:
        for player, agent in enumerate(agents):
            if agents.index(agent) == player:
                agent.new_game(rules, seeds[player])
        while (turn := game.turn) != NOBODY and len(game.tokens) < last_step:
            poll()
            if turn == CHANCE:
                dice = dice or make_dice()
                game.play(draw_outcome(rules.core, game.state, dice))
                continue
            agent = agents[player := _PLAYERS[turn]]
            game.play(timer.pick(agent, game) if timer and not agent.limited else agent.pick(game, limits))
    except Forfeit as fault:
        return Outcome(_unfinished(rules, game.state, player), fault, player)
    return outcome_of(game)


def outcome_of(game: LiveGame) -> Outcome:
    """Of a game that has ended without a fault, or has reached its last step."""
    return Outcome(game.rules.core.returns_of(game.state) or _unfinished(game.rules, game.state))


def _unfinished(rules: Rules, state: bytes, loser: int | None = None) -> list[float]:
    """Points count as they stand. A win is shared by all sides but the loser's, and half of it goes to one alone."""
    if is_for_points(rules):
        scores = rules.scores(state) or {}
        return [float(scores.get(player, 0)) for player in rules.players]
    sides, returns = sides_of(rules).values(), [0.0] * len(rules.players)
    sharing = [side for side in sides if loser not in side]
    for side in sharing:
        for player in side:
            returns[player] = 1 / (len(side) * (len(sharing) if len(sides) > 1 else 2))
    return returns


class Referee:
    def __init__(self, plan: Plan, agents: Mapping[int, Agent]) -> None:
        self._plan, self._agents = plan, agents
        self._random, self._is_duel = random.Random(), is_duel(unwrap(plan.start)[0])
        self._opening: tuple[int, list[int], dict[str, Any]] = (-1, [], {})  # A set, its steps and its document

    def play(self, number: int, opening: Opening) -> bytes:
        """The game's record, as one line of JSON."""
        try:
            record = self._play(number, opening, patient=True)
        except Killed:  # Perhaps by an administrator, or for lack of memory. Only a second time counts.
            record = self._play(number, opening, patient=False)
        return msgspec.json.encode(record)

    def _is_worth_timing(self, seat: int) -> bool:
        """Whether an agent's use of time is its own affair. Other games keep records that are the same in every run."""
        plan, spec = self._plan, self._plan.agents[seat]
        timed = spec.limits.time if spec.limits != NO_LIMITS else plan.limits.time or plan.clock
        return spec.kind in ("uci", "gtp") or (spec.kind == "ugi" and bool(timed))

    def begin(self, number: int, opening: Opening) -> Begun:
        plan, game = self._plan, LiveGame(opening.position)
        pair, seats, players = plan.set_of(number), plan.seats(number), game.rules.players
        if self._opening[0] != pair:
            self._random.seed(plan.seed_for("opening", pair))
            steps = random_steps(game.start, plan.opening_steps, self._random)
            self._opening = pair, steps, game.start.to_dict()
        _, steps, document = self._opening
        last_step = min(plan.max_steps, MAX_STEPS - len(game.start.history))
        for move in steps[:last_step]:
            game.play(move)
        info: dict[str, Any] = {
            "number": number,
            "pair": pair,
            "agents": seats,
            "players": {player: plan.agents[seat].name for player, seat in zip(players, seats, strict=True)},
            "opening_steps": len(game.start.history) + len(game.tokens),
        }
        if opening.book_line:
            info["book_line"] = opening.book_line
        return Begun(game, last_step, document, info)

    def _play(self, number: int, opening: Opening, patient: bool) -> dict[str, Any]:
        plan, begun = self._plan, self.begin(number, opening)
        seats, players = plan.seats(number), begun.game.rules.players
        agents = [self._agents[seat] for seat in seats]
        seeds = [plan.seed_for(f"player {player}", number) for player in range(len(players))]
        watches: dict[str, Stopwatch] = {}
        notes: dict[str, Any] = {}
        if plan.sampling:
            exploration = Exploration(plan.sampling, seeds[0])
            agents, notes["search"] = (
                [Explorer(agents[0], exploration, plan.brief_notes)] * len(players),
                exploration.notes,
            )
        elif any(map(self._is_worth_timing, seats)):
            watches = {player: Stopwatch(agent) for player, agent in zip(players, agents, strict=True)}
            agents = list(watches.values())
        dice = partial(random.Random, plan.seed_for("chance", plan.set_of(number)))
        outcome = play_game(begun.game, agents, seeds, dice, begun.last_step, plan.limits, plan.clock)
        if patient and isinstance(outcome.fault, Killed):
            raise outcome.fault
        if watches:
            notes["seconds"] = {player: round(watch.seconds, 4) for player, watch in watches.items()}
            notes["actions"] = {player: watch.actions for player, watch in watches.items()}
        return self.finish(begun, outcome, notes)

    def finish(self, begun: Begun, outcome: Outcome, notes: Mapping[str, Any]) -> dict[str, Any]:
        """The record, with the notes at the end of its `info`."""
        game, last_step, document, info = begun
        info |= self._verdict(game.rules, outcome)
        if outcome.loser is not None:
            end = "resignation" if isinstance(outcome.fault, Resigned) else "forfeit"
            info |= {"end": end, "reason": f"{game.rules.players[outcome.loser]} {outcome.fault}"}
        elif game.turn != NOBODY:
            info |= {"end": "adjudicated", "reason": f"reached the limit of {last_step} steps"}
        else:
            info["end"] = "rules"
        return document | {"moves": document["moves"] + game.tokens, "info": {**info, **notes}}

    def _verdict(self, rules: Rules, outcome: Outcome) -> dict[str, Any]:
        """The score of the first side says all in a game that two play for one win."""
        (returns, _, loser), players, sides = outcome, rules.players, self._plan.sides
        if self._is_duel:
            return {"score": returns[0], "result": "draw" if returns[0] == 0.5 else players[returns[0] < 0.5]}
        returns, for_points = list(map(widened, returns)), is_for_points(rules)
        scores = by_side(rules, returns)
        out = next((side for side, members in enumerate(sides) if loser in members), None)
        result = (
            "loss" if out is not None and len(sides) == 1 else result_for(rules, win_shares(scores, out, for_points))
        )
        verdict = {"score": scores[0], "result": result, "returns": dict(zip(players, returns, strict=True))}
        return verdict if loser is None else verdict | {"loser": players[loser]}


class _Timer:
    """The players' clocks in one game."""

    def __init__(self, clock: Clock, players: int) -> None:
        self._left = [clock.base] * players
        self._increment = clock.increment

    def pick(self, agent: Agent, game: LiveGame) -> int:
        left, increment, began = self._left, self._increment, monotonic()
        move = agent.pick(game, Limits(clocks=tuple(left), increments=(increment,) * len(left)))
        rest = left[game.player] - (monotonic() - began)
        if rest < -CLOCK_MARGIN:
            raise Forfeit(f"lost on time, by {-rest:.2f} s")
        left[game.player] = max(rest, 0.0) + increment
        return move
