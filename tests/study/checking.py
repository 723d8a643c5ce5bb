"""Confirms facts and puzzles by replaying them, with nothing of the code that found them but the games' counts."""

import random
from functools import cache

import trellis
from trellis.rules.narrator import narrator_of
from trellis.rules.position import owner, unwrap

BRUTE_FORCE = 3000  # Sequences of steps. A larger claim goes to the solver.


def play(position, steps):
    for step in steps:
        position = position.play(step)
    return position


def lively_game(game, seed, steps=200, **options):
    """A game with enough sense in it for threats and wins, and enough nonsense for mistakes."""
    rng, engine = random.Random(seed), trellis.Engine("auto:table=0", memory=8)
    position = trellis.load({"game": game, "options": options})
    while (moves := position.moves()) and len(position.history) < steps:
        if position.chances() or rng.random() < 0.3:
            position = position.play(rng.choices(moves, list(position.chances().values()) or None)[0])
        else:
            position = position.play(engine.analyze(position, nodes=30, top=1, hurry=True).best)
    return position


@cache
def wins(position, player, steps):
    """Whether a player wins within so many steps whatever the others and chance do."""
    if position.result or steps <= 0:
        return position.result == player
    if len(position.players) == 2 and steps > 1 and len(position.moves()) ** steps > BRUTE_FORCE:
        found = trellis.analyze(position, engine="alphabeta:proof=1", depth=steps, nodes=10**8, top=1, memory=32)
        proven = found.exact and found.values[player] == 1 and (found.ends_in or steps + 1) <= steps
        if proven or not unwrap(position)[0].has_chance:
            return proven
    outcomes = (wins(position.play(move), player, steps - 1) for move in position.moves())
    return any(outcomes) if position.to_move == player else all(outcomes)


def turns(position, keep=lambda reached, depth: True, depth=1):
    """The end of every legal decision, through positions that `keep` accepts."""
    for move in position.moves():
        if keep(child := position.play(move), depth):
            going_on = child.to_move == position.to_move and len(position.players) > 1
            yield from turns(child, keep, depth + 1) if going_on else [child]


def gained(before, after, player, name):
    if name == "point":
        return after.scores[player] - before.scores[player]
    counts = [narrator_of(unwrap(position)[0]).material(unwrap(position)[1])[name] for position in (before, after)]
    return sum(old - new for old, new, holder in zip(*counts, before.players, strict=True) if holder != player)


def achieves(position, steps, fact):
    """Whether a fact's player can make its first turn from a position, to the same effect."""
    here, done = position, 0
    for step in steps:
        if here.result or owner(here) != fact.player:
            break
        if step not in here.moves():
            return False
        here, done = here.play(step), done + 1
    if here.result == fact.player or not fact.counts:
        return wins(here, fact.player, (fact.within or 0) - done)
    return all(gained(position, here, fact.player, name) >= count for name, count in fact.counts.items())


def confirm(position, fact):
    """Assert all that a fact claims."""
    start, end, player = play(position, fact.line[: fact.start]), play(position, fact.line), fact.player
    rest, rivals = fact.line[fact.start :], [other for other in position.players if other != player]
    match fact.kind:
        case "ends":
            assert end.result
        case "allows-win" | "forces-win" | "allows-gain" | "threat" | "ignores-threat" | "parries":
            for name, count in fact.counts.items():
                assert gained(start, end, player, name) == count
            assert fact.counts or end.result == player or (fact.within and not end.result)
            assert not fact.within or wins(start, player, fact.within)
            assert fact.kind != "parries" or not achieves(play(position, fact.against), rest, fact)
            if fact.kind in ("threat", "ignores-threat"):
                confirm_threat(play(position, fact.against), rest, fact)
        case "gains":
            assert {name: gained(position, end, player, name) for name in fact.counts} == fact.counts
        case "only-legal":
            assert set(turns(position)) == {end}
        case "only-win":
            assert set(turns(position, lambda reached, depth: wins(reached, player, fact.within - depth))) == {end}
        case "only-defence":

            def holds(reached, depth):
                return not any(wins(reached, rival, fact.within - depth) for rival in rivals)

            assert set(turns(position, holds)) == {end}
        case "leaves":
            ((name, difference),) = fact.counts.items()
            ends, seat = (end, play(position, fact.against)), position.players.index(player)
            narrator = narrator_of(unwrap(position)[0])
            has, could = (
                len(each.moves()) if name == "legal moves" else narrator.assets(unwrap(each)[1])[name][seat]
                for each in ends
            )
            assert (has - could, f"{has}, against {could}" in fact.text) == (difference, True)
        case _:
            assert fact.kind in ("value", "reply")


def confirm_threat(position, steps, fact):
    """It must work after a good share of other random turns than those that it was found with."""
    rng, landed = random.Random(1), []
    for _ in range(20):
        here, away = position, False
        while not here.result and not ((away := away or owner(here) != fact.player) and owner(here) == fact.player):
            here = here.play(rng.choices(here.moves(), list(here.chances().values()) or None)[0])
        landed += [] if here.result else [achieves(here, steps, fact)]
    assert sum(landed) >= len(landed) // 5


def confirm_puzzle(puzzle):
    """Assert that the solution of a proven puzzle wins, and that no other legal turn does."""
    position, player, horizon = puzzle.position, puzzle.position.to_move, puzzle.horizon
    solved = play(position, puzzle.solution)
    assert (play(position, puzzle.line).result, len(puzzle.line)) == (player, puzzle.wins_in)
    assert wins(solved, player, puzzle.wins_in - len(puzzle.solution))
    assert not wins(position, player, puzzle.wins_in - 1)

    def still_wins(reached, depth):
        if horizon is None and len(position.players) == 2:
            return trellis.solve(reached, memory=32).values[player] == 1
        return wins(reached, player, (horizon or puzzle.wins_in) - depth)

    assert set(turns(position, still_wins)) == {solved}
