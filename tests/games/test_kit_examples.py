"""The kit's Connect Four, Breakthrough and Centerpede against the hand-written ones."""

import pytest

import trellis
from tests.support import ROOT, check_vector, random_game, vectors
from trellis.plugins import check, register
from trellis.rules import registry
from trellis.rules.position import unwrap

FILES = {"connect4": "connect_four.py", "breakthrough": "breakthrough.py", "centerpede": "centerpede.py"}


@pytest.fixture(scope="module", autouse=True)
def examples():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "_loaded", {})
        for file in FILES.values():
            register(ROOT / "examples/kit" / file)
        yield


@pytest.mark.parametrize(("game", "count"), [("connect4", 20), ("breakthrough", 3), ("centerpede", 2)])
def test_random_games_agree_move_for_move(game, count):
    for seed in range(count):
        twin = trellis.load({"game": f"kit-{game}"})
        for position in random_game(game, seed):
            twin = twin.play(position.history[-1]) if position.history else twin
            assert (twin.to_move, twin.result) == (position.to_move, position.result)
            assert sorted(twin.moves()) == sorted(position.moves())


@pytest.mark.parametrize(("game", "depth"), [("connect4", 8), ("breakthrough", 4), ("centerpede", 3)])
def test_perft_agrees_throughout_a_game(game, depth):
    for position in random_game(game, 0)[::12]:
        twin = trellis.load({"game": f"kit-{game}", "moves": list(position.history)})
        assert trellis.perft(twin, depth) == trellis.perft(position, depth)


def in_the_kit(document):
    """A position of the built-in Centerpede as the kit writes it: a setup, and at most three steps from there."""
    steps = trellis.load(document).history
    rules, state = unwrap(trellis.load(document | {"moves": list(steps[:-3])}))
    given, pieces, reserve = rules.write_setup(state), {}, {}
    for player in ("white", "black"):
        queen, others = given[player]["queen"], given[player].get("centerpedes", [])
        pieces[f"{player} queen"], pieces[f"{player} head"] = queen[:1], [chain[0] for chain in others]
        pieces[f"{player} body"] = [cell for chain in (queen, *others) for cell in chain[1:]]
        pieces[f"{player} worker"] = given[player].get("workers", [])
        reserve[player] = given[player].get("reserve", 10)
    turn = {"to_move": given.get("to_move", "white"), "actions_left": given.get("actions_left", 2)}
    return {
        "game": "kit-centerpede",
        "setup": {"pieces": pieces, "reserve": reserve, **turn},
        "moves": list(steps[-3:]),
    }


def test_the_vectors_of_centerpede_hold():
    cases = [case for case in vectors("centerpede") if not case.get("refused")]
    assert len(cases) > 20
    for case in cases:
        check_vector(case | {"position": in_the_kit(case["position"])})


@pytest.mark.parametrize(
    ("pieces", "reason"),
    [
        ({"white head": "h1"}, "white needs one Queen"),
        ({"white queen": "h1", "white head": "h2"}, "centerpede on h1 must be one line with a head at one end"),
        ({"white queen": "h2", "white body": "h1 h3"}, "centerpede on h1 must be one line"),
        ({"white queen": "h1", "white body": "h5"}, "centerpede on h5 must be one line"),
    ],
)
def test_an_impossible_centerpede_is_refused(pieces, reason):
    with pytest.raises(trellis.PositionError, match=reason):
        trellis.load({"game": "kit-centerpede", "setup": {"pieces": pieces | {"black queen": "h15"}}})


@pytest.mark.parametrize("game", FILES)
def test_each_example_passes_the_check(game):
    report = check(f"kit-{game}", games=1)
    assert report.failure is None
    assert report.checks["interpreter"]
