"""Compares compiled random rules with the same rules in the interpreter.

For a longer run than the tests make: `python -m tests.kit.fuzzing CPU_SECONDS [FIRST_SEED]`. With
`CC="cc -fsanitize=undefined -fno-sanitize-recover"` it also finds undefined behaviour in the C.
"""

import os
import random
import re
import sys
import tempfile
from collections import Counter
from itertools import count
from pathlib import Path
from unittest.mock import patch

from tests.kit.programs import GRIDS, Author
from tests.kit.support import rules_from
from trellis.base.errors import PositionError
from trellis.kit.compiler import build

_TOO_LARGE = re.compile(r"needs more than 64 bits|too large to be exact|at most 1024 items")


def random_state(rules, rng, which):
    board, grid = rules.layout.blank(), rules.layout.grid
    cells = list(grid.all)

    def some(share):
        return grid.cells(cell for cell in cells if rng.random() < share)

    def item(slot):
        if slot.kind == "number":
            small = rng.randint(max(slot.low, -9), min(slot.high, 9))
            return rng.choice([small] * 12 + [rng.randint(slot.low, slot.high), slot.low, slot.high])
        if slot.kind == "cells":
            return some(rng.choice([0, 0.2, 0.6]))
        return rng.choice({"flag": [False, True], "cell": [*cells, grid.nowhere]}.get(slot.kind, slot.choices))

    for field in rules.layout.own_fields:
        if field.shape == "one":
            setattr(board, field.name, item(field.slot))
        else:
            for index in cells if field.shape == "cells" else range(field.size):
                getattr(board, field.name)[index] = item(field.slot)
    for piece in rules.layout.pieces * 2:
        board.put(some(rng.choice([0, 0.1, 0.4])), piece, rng.randrange(len(rules.players)))
    near = rng.choice(cells)
    board.zones[0] = some(2 / len(cells)) | near | near.neighbours() & some(0.4)
    board.which, board._mover = which, rng.randrange(len(rules.players))
    board._chance = which != 63 and rng.random() < 0.25
    return rules.layout.pack(board)


def outcome(question, core):
    """The answer or, of a failure, the line and the class of the error."""
    try:
        return "answer", question(core)
    except PositionError as error:
        if _TOO_LARGE.search(str(error)):
            return "overflow", None
        return "failure", re.match(r".*?, line (\d+)(?:, in [^:]*)?: (\w+)", str(error)).groups()
    except ValueError as error:  # The rules may refuse a move that is played without asking.
        return "illegal", str(error)


def compare(seed, folder, grid=None, players=None, functions=8, states=16, level="-O0"):
    """Raises AssertionError where the two differ. Counts how the questions ended."""
    rng, tally = random.Random(seed), Counter()
    grid, players = grid or rng.choice(list(GRIDS)), players or rng.choice([1, 1, 1, 2, 3])
    with patch.object(build, "FLAGS", (*build.FLAGS, level)):  # Optimizing so much code takes ten times as long.
        rules = rules_from(Author(seed).program(grid, players, functions), folder, f"fuzzed{seed}.py")
    assert not rules.core.interpreted
    assert rules.layout.lanes == GRIDS[grid]

    def ask(what, question):
        compiled = outcome(question, rules.core)
        tally[compiled[0]] += 1
        if compiled[0] != "overflow":
            interpreted = outcome(question, rules.interpreted)
            is_alike = compiled == interpreted or (what == "moves" and compiled[0] == interpreted[0] == "failure")
            assert is_alike, f"seed {seed}, {what}: {shown(rules, compiled, interpreted)}"
        return compiled[1] if compiled[0] == "answer" else None

    def step(state, move):
        ask(rules.numbering.move(move), lambda core: core.after(state, move))

    runs = rules.numbering.starts[next(family for family in rules.numbering.families if family.kind == "run")]
    for _ in range(states):
        state = random_state(rules, rng, 63)
        for number in range(functions):
            step(state, runs + number)
        ask("terms", lambda core: core.terms_of(state))  # noqa: B023
        ask("features", lambda core: core.features_of(state))  # noqa: B023
        state = random_state(rules, rng, rng.randrange(max(1, functions // 4)))
        if moves := ask("moves", lambda core: sorted(core.moves_of(state))):  # noqa: B023
            ask("odds", lambda core: sorted(zip(core.moves_of(state), core.odds_of(state), strict=False)))  # noqa: B023
            ask("priors", lambda core: core.candidates_of(state))  # noqa: B023
            for move in rng.sample(moves, min(3, len(moves))):
                step(state, move)
    return tally


def shown(rules, *outcomes):
    if not all(isinstance(answer, bytes) and len(answer) == rules.layout.size for _, answer in outcomes):
        return outcomes
    fields = ([rules.layout.read(state, field) for _, state in outcomes] for field in rules.layout.fields.values())
    return {name: pair for name, pair in zip(rules.layout.fields, fields, strict=True) if pair[0] != pair[1]}


def main(seconds, first=1000):
    folder, end, tally = Path(tempfile.mkdtemp(prefix="fuzzed-")), sum(os.times()[:4]) + seconds, Counter()
    for seed in count(first):
        if sum(os.times()[:4]) > end:
            break
        try:
            optimized = {"functions": 3, "players": 1, "level": "-O2"} if seed % 4 == 3 else {}
            tally += compare(seed, folder, **optimized) + Counter(programs=1)
        except (AssertionError, PositionError) as error:
            tally["faults"] += 1
            print(f"{folder}/fuzzed{seed}.py: {error}", flush=True)
    print(dict(tally))
    return bool(tally["faults"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
