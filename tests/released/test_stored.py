"""What users stored with a release opens whole, and its runs go on."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import trellis
from trellis.study.balancing import balance

RELEASE = Path(__file__).with_name("29cb29f")
STORED = RELEASE / "stored"


def read(path):
    return json.loads(path.read_text())


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def assert_holds(found, recorded, place="the top"):
    """All that was recorded is there. A later version may add keys."""
    if isinstance(recorded, dict):
        for key, value in recorded.items():
            assert key in found, f"{place} lacks {key}"
            assert_holds(found[key], value, f"{place}/{key}")
    elif isinstance(recorded, list):
        assert len(found) == len(recorded), place
        for index, value in enumerate(recorded):
            assert_holds(found[index], value, f"{place}/{index}")
    else:
        assert found == (pytest.approx(recorded) if isinstance(recorded, float) else recorded), place


def assert_extended(folder, name, games):
    """The run has this many games, and those of the release come first."""
    old, new = lines(STORED / name / "games.jsonl"), lines(folder / name / "games.jsonl")
    assert len(old) < len(new) == games
    assert_holds(new[: len(old)], old)


POSITIONS = read(RELEASE / "recorded/positions.json")


@pytest.mark.parametrize("name", POSITIONS)
def test_a_position_file_means_what_it_did(name):
    position = trellis.load(STORED / name)
    assert POSITIONS[name] == {
        "to_move": position.to_move,
        "result": position.result,
        "scores": position.scores,
        "history": " ".join(position.history),
        "moves": " ".join(sorted(position.moves())),
    }
    assert position.to_dict().get("info") == read(STORED / name).get("info")
    assert trellis.load(position.to_dict()) == position


def test_a_file_of_several_positions_is_analysed(command):
    answers = command("analyze", STORED / "positions.jsonl", "--nodes", 10, "--json").splitlines()
    assert [json.loads(answer)["game"] for answer in answers] == ["connect4", "connect4", "breakthrough", "cups"]


def test_a_game_against_the_engine_goes_on(command, stored):
    command("trellis", "play", stored / "played.json", typed="h1+h2\nquit\n")
    old, new = read(STORED / "played.json"), read(stored / "played.json")
    assert new["moves"][: len(old["moves"]) + 1] == [*old["moves"], "h1+h2"]
    assert_holds(new["info"], old["info"])


def test_pickled_positions_load():
    positions = pickle.loads((RELEASE / "recorded/positions.pickle").read_bytes())
    assert positions.keys() == POSITIONS.keys()
    for name, position in positions.items():
        opened = trellis.load(STORED / name)
        assert (position, position.to_dict()) == (opened, opened.to_dict())


def test_a_pickled_position_of_a_plug_in_loads(command, programs):
    script = "import json, pickle, sys; print(json.dumps(pickle.load(open(sys.argv[1], 'rb')).to_dict()))"
    found = json.loads(command("python", "-c", script, RELEASE / "recorded/tictactoe.pickle", cwd=programs))
    assert_holds(found, {"game": "tictactoe", "options": {"misere": True}, "moves": ["b2", "a1"]})


@pytest.mark.parametrize(("game", "recorded"), read(STORED / "values.json").items())
def test_weights_give_their_recorded_value(game, recorded):
    found = trellis.evaluate(trellis.load(STORED / f"{game}.json"), weights=STORED / recorded["weights"])
    assert found.value == pytest.approx(recorded["value"], abs=1e-6)


@pytest.mark.parametrize("run", sorted(path.parent.relative_to(STORED) for path in STORED.rglob("run.json")), ids=str)
def test_every_game_of_a_run_replays_to_its_end(stored, run):
    records = lines(stored / run / "games.jsonl")
    assert trellis.standings(stored / run).games == len(records)
    for record in records:
        position = trellis.load(record)
        assert list(position.history) == record["moves"]
        assert position.result is not None


def test_a_tournament_keeps_its_standings(stored):
    found = json.loads(json.dumps(trellis.standings(stored / "tournament").to_dict()))
    assert_holds(found, read(STORED / "tournament.standings.json"))


def test_a_tournament_resumes(stored):
    agents = ["mcts:nodes=50,name=search", "greedy"]
    assert trellis.tournament("creepers", agents, nodes=50, games=8, out=stored / "tournament", workers=1).games == 8
    assert_extended(stored, "tournament", 8)


def test_self_play_resumes_and_keeps_the_rows_of_its_shards(stored):
    def rows(folder, array):
        return np.concatenate([np.load(path)[array] for path in sorted(folder.glob("selfplay/shards/*.npz"))])

    trellis.selfplay("connect4", "mcts:nodes=50", games=8, out=stored / "selfplay", workers=1)
    assert_extended(stored, "selfplay", 8)
    for array in ("features", "result", "moves", "shares"):
        old, new = rows(STORED, array), rows(stored, array)
        assert len(new) > len(old)
        assert np.array_equal(new[: len(old)], old)


def test_a_balance_study_resumes(stored):
    balance("cups", vary={"planting": ["anywhere", "ahead"]}, games=12, nodes=30, out=stored / "balance", workers=1)
    assert [variant["games"] for variant in read(stored / "balance/balance.json")["variants"]] == [12, 12]
    for variant in ("default", "planting=ahead"):
        for run in ("even", "openings", "skill"):
            assert_extended(stored, f"balance/{variant}/{run}", 12)


def test_training_resumes(stored):
    old = lines(STORED / "train-connect4/generations.jsonl")
    games = old[-1]["games"] + 16
    training = trellis.train("connect4", out=stored / "train-connect4", games=games, workers=1)
    assert (training.games, training.finished) == (games, True)
    assert training.positions > old[-1]["positions"]
    new = lines(stored / "train-connect4/generations.jsonl")
    assert len(new) > len(old)
    assert_holds(new[: len(old)], [{key: value for key, value in each.items() if key != "format"} for each in old])
    # So few games leave the net in training close to where it was, unless it was lost and begun again.
    before, after = (np.load(folder / "train-connect4/checkpoint.npz")["memory"][0] for folder in (STORED, stored))
    assert np.corrcoef(before, after)[0, 1] > 0.99
