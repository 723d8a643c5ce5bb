"""Plays one game between two agents. The referee does so by a run's plan, and writes the record."""

import random
from collections.abc import Callable, Mapping, Sequence
from time import monotonic
from typing import Any

import msgspec

from trellis.agents.abandonment import stop_if_abandoned
from trellis.agents.agent import NO_LIMITS, Agent, Forfeit, Killed, Limits, LiveGame, Resigned
from trellis.agents.stopwatch import Stopwatch
from trellis.arena.explorer import Explorer
from trellis.arena.openings import Opening, draw_outcome, random_steps
from trellis.arena.plan import Clock, Plan
from trellis.rules.contract import CHANCE, FIRST, NOBODY, SECOND
from trellis.rules.record import MAX_STEPS

CLOCK_MARGIN = 0.05  # Seconds by which a player may overstep its clock, for the delay of pipes and schedulers


def play_game(
    game: LiveGame,
    sides: Sequence[Agent],
    seeds: Sequence[int],
    make_dice: Callable[[], random.Random],
    last_step: int,
    limits: Limits = NO_LIMITS,
    clock: Clock | None = None,
    poll: Callable[[], None] = stop_if_abandoned,
) -> tuple[float, Forfeit | None]:
    """Play on until the game ends, or is drawn at its last step. Returns the first player's score, and any forfeit.

    `poll` is called before each step, and may raise an error to give the game up.
    """
    rules, player, dice, timer = game.rules, FIRST, None, clock and _Timer(clock)
    try:
        for player in (FIRST,) if sides[FIRST] is sides[SECOND] else (FIRST, SECOND):
            sides[player].new_game(rules, seeds[player])
        while (player := game.turn) != NOBODY and len(game.tokens) < last_step:
            poll()
            if player == CHANCE:
                dice = dice or make_dice()
                game.play(draw_outcome(rules.core, game.state, dice))
            elif timer and not sides[player].limited:
                game.play(timer.pick(sides[player], game))
            else:
                game.play(sides[player].pick(game, limits))
    except Forfeit as fault:
        return float(player == SECOND), fault
    score = rules.core.result_of(game.state)
    return 0.5 if score is None else score, None


class Referee:
    def __init__(self, plan: Plan, agents: Mapping[int, Agent]) -> None:
        self._plan, self._agents = plan, agents
        self._random = random.Random()
        self._opening: tuple[int, list[int], dict[str, Any]] = (-1, [], {})  # A pair, its steps and its document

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

    def _play(self, number: int, opening: Opening, patient: bool) -> dict[str, Any]:
        plan, game = self._plan, LiveGame(opening.position)
        pair, seats, players = plan.pair_of(number), plan.seats(number), game.rules.players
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

        sides = [self._agents[seat] for seat in seats]
        watches: dict[str, Stopwatch] = {}
        if plan.sampling:
            explorer = Explorer(sides[FIRST], plan.sampling)
            sides = [explorer, explorer]
        elif any(map(self._is_worth_timing, seats)):
            watches = {player: Stopwatch(side) for player, side in zip(players, sides, strict=True)}
            sides = list(watches.values())
        seeds = [plan.seed_for(f"player {player}", number) for player in (FIRST, SECOND)]
        score, fault = play_game(
            game, sides, seeds, lambda: random.Random(plan.seed_for("chance", pair)), last_step, plan.limits, plan.clock
        )
        if patient and isinstance(fault, Killed):
            raise fault
        if fault:
            end = "resignation" if isinstance(fault, Resigned) else "forfeit"
            ending = {"end": end, "reason": f"{players[score > 0.5]} {fault}"}
        elif game.turn != NOBODY:
            ending = {"end": "adjudicated", "reason": f"reached the limit of {last_step} steps"}
        else:
            ending = {"end": "rules"}
        info |= {"score": score, "result": "draw" if score == 0.5 else players[score < 0.5], **ending}
        if watches:
            info["seconds"] = {player: round(watch.seconds, 4) for player, watch in watches.items()}
            info["actions"] = {player: watch.actions for player, watch in watches.items()}
        if plan.sampling:
            info["search"] = explorer.notes
        return document | {"moves": document["moves"] + game.tokens, "info": info}


class _Timer:
    """Both players' clocks in one game."""

    def __init__(self, clock: Clock) -> None:
        self._left = [clock.base, clock.base]
        self._increment = clock.increment

    def pick(self, agent: Agent, game: LiveGame) -> int:
        left, increment, began = self._left, self._increment, monotonic()
        move = agent.pick(game, Limits(clocks=(left[FIRST], left[SECOND]), increments=(increment, increment)))
        rest = left[game.turn] - (monotonic() - began)
        if rest < -CLOCK_MARGIN:
            raise Forfeit(f"lost on time, by {-rest:.2f} s")
        left[game.turn] = max(rest, 0.0) + increment
        return move
