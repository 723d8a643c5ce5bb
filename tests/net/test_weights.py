import json
import math
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import trellis
from tests.net.nets import random_weights, rules_of, saved
from tests.support import GAMES, random_game, run
from trellis import PositionError
from trellis.cext.net.network import Network
from trellis.net import weights_file
from trellis.net.correction import Correction
from trellis.net.weights import _shipped_network, calibrated, evaluator_for, explain, meanings, shipped_path
from trellis.rules.position import unwrap
from trellis.rules.registry import LIBRARY

CONNECT4 = rules_of("connect4")
SHIPPED = sorted(Path(trellis.__file__).parent.glob("net/shipped/*.npz"))


def rewritten(path, header=(), save=np.savez, **changes):
    with np.load(saved(path, CONNECT4)) as file:
        arrays = dict(file)
    text = json.dumps(json.loads(arrays["header"].tobytes()) | dict(header))
    arrays |= {"header": np.frombuffer(text.encode(), np.uint8), **changes}
    save(path, **{name: array for name, array in arrays.items() if array is not None})
    return path


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_weights_survive_numpy(tmp_path, save):
    assert weights_file.read(str(rewritten(tmp_path / "w.npz", save=save)), CONNECT4) == random_weights(CONNECT4)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"header": {"format": 3, "new": 1}}, "format 3 needs a newer Trellis"),
        ({"header": {"game": "cups"}}, "made for the game 'cups', not 'connect4'"),
        ({"header": {"features": "0" * 16}}, "another feature set"),
        ({"header": {"terms": [1, 2, 3]}}, "another feature set"),
        ({"header": {"terms": []}}, "another feature set"),
        ({"header": {"options": 3}}, "options: expected an object"),
        ({"header": {"corrections": {"mcts": {"temperature": 0}}}}, "corrections.mcts.temperature: expected a number"),
        ({"header": {"corrections": {"mcts": {"temperature": 1}}}}, "corrections.mcts.power"),
        ({"inputs": np.zeros((64, 64), np.int16)}, "inputs: made for another feature set"),
        ({"inputs": np.zeros((256, 64))}, "inputs: expected an array of type '<i2'"),
        ({"inputs": np.array([print], object)}, "inputs: expected an array of type '<i2'"),
        ({"biases": np.zeros((2, 50), np.int16)}, "50 hidden units"),
        ({"outputs": None}, "no array 'outputs'"),
    ],
)
def test_unfit_weights_are_refused_with_the_cause(tmp_path, changes, cause):
    with pytest.raises(PositionError, match=f"w.npz: .*{cause}"):
        evaluator_for(CONNECT4, rewritten(tmp_path / "w.npz", **changes))


def test_a_damaged_file_is_refused_or_gives_the_same_net(tmp_path):
    content, rng, refused = saved(tmp_path / "w.npz", CONNECT4).read_bytes(), random.Random(0), 0
    places = [*range(80), *range(len(content) - 600, len(content)), *rng.sample(range(len(content)), 50)]
    for place in places:
        damaged = bytearray(content[:place] if place % 10 == 0 else content)
        damaged[place : place + 1] = [content[place] ^ rng.randrange(1, 256)]
        (tmp_path / "w.npz").write_bytes(damaged)
        try:
            assert weights_file.read(str(tmp_path / "w.npz"), CONNECT4) == random_weights(CONNECT4)
        except PositionError:
            refused += 1
    assert refused > len(places) / 3


@pytest.mark.parametrize("name", ["missing.npz", ".", "", "a\0b"])
def test_a_path_that_is_no_file_is_refused(name):
    with pytest.raises(PositionError, match="cannot be read"):
        evaluator_for(CONNECT4, name)


def test_weights_serve_only_the_options_that_they_cover(tmp_path):
    rules = rules_of("cups", columns=7)
    weights = random_weights(rules)
    weights = weights._replace(header=weights.header._replace(also=[{"columns": 7, "first": "zombies"}]))
    path = saved(tmp_path / "w.npz", rules, weights)
    assert isinstance(evaluator_for(rules_of("cups", first="zombies", columns=7), path), Network)
    with pytest.raises(PositionError, match="other options of cups: 'columns' was '7'"):
        evaluator_for(rules_of("cups", columns=8), path)
    with pytest.raises(PositionError, match="other options of cups: 'die' was its default"):
        evaluator_for(rules_of("cups", columns=7, die=4), path)


def test_a_file_that_has_changed_is_read_again(tmp_path):
    logits = set()
    for rows in (13, 14):
        path = saved(tmp_path / "w.npz", CONNECT4, random_weights(CONNECT4, rows=rows, seed=rows))
        logits.add(evaluator_for(CONNECT4, path).logit_of(CONNECT4.start()))
    assert len(logits) == 2


@pytest.mark.parametrize("weights", [None, "none", "random"])
@pytest.mark.parametrize("game", GAMES)
def test_an_explanation_sums_to_the_evaluation_and_every_name_has_a_meaning(tmp_path, game, weights):
    rules = rules_of(game)
    weights = saved(tmp_path / "w.npz", rules) if weights == "random" else weights
    *going, over = (unwrap(position)[1] for position in random_game(game, 3))
    for state in going[::5]:
        terms = explain(rules, state, weights)
        assert sum(terms.values()) == pytest.approx(evaluator_for(rules, weights).logit_of(state), abs=1e-4)
        assert rules.terms.keys() <= terms.keys() <= meanings(rules).keys()
    assert not any(explain(rules, over, weights).values())


@pytest.mark.parametrize("game", GAMES)
def test_no_word_of_features_is_in_two_patterns(game):
    rules = rules_of(game)
    words = [word for pattern in rules.patterns.values() for word in pattern.words]
    assert len(words) == len(set(words) & set(range(rules.core.feature_words))) > 0


def test_only_a_pattern_that_has_changed_counts(tmp_path):
    rules, state = unwrap(trellis.load({"game": "centerpede", "moves": "c2-c3"}))
    terms = explain(rules, state, saved(tmp_path / "w.npz", rules))
    assert terms["worker posts"] != 0 == terms["centerpede posts"] == terms["queens"]


def test_a_correction_bends_the_values_of_its_own_engine():
    weights = random_weights(CONNECT4)
    net = (
        weights._replace(header=weights.header._replace(corrections={"mcts": Correction(0.5)})).network(CONNECT4).fork()
    )
    assert [calibrated(net, "mcts", value) for value in (0, 0.25, 0.5, 1)] == pytest.approx([0, 0.1, 0.5, 1])
    assert calibrated(net, "alphabeta", 0.25) == calibrated(evaluator_for(CONNECT4, "none"), "mcts", 0.25) == 0.25


@pytest.mark.parametrize(
    ("fitted", "shown"), [({"mcts": 200}, [0.1, 0.1, 1 / (1 + 3**2**0.5), 0.25, 0.25]), ({}, [0.1] * 5)]
)
def test_a_correction_fades_beyond_the_searches_that_it_was_fitted_to(tmp_path, fitted, shown):
    weights = random_weights(CONNECT4)
    header = weights.header._replace(corrections={"mcts": Correction(0.5)}, calibration_nodes=fitted)
    net = evaluator_for(CONNECT4, saved(tmp_path / "w.npz", CONNECT4, weights._replace(header=header)))
    searches = (1, 400, 2828, 20_000, 10**9)
    assert [calibrated(net, "mcts", 0.25, nodes) for nodes in searches] == pytest.approx(shown, abs=1e-4)


def test_the_command_line_names_the_file_that_does_not_fit(tmp_path):
    done = run("evaluate", "breakthrough", "--weights", saved(tmp_path / "four.npz", CONNECT4))
    assert (done.returncode, done.stdout) == (2, "")
    assert "four.npz: made for the game 'connect4', not 'breakthrough'" in done.stderr


def test_weights_ship_for_every_game():
    assert {weights_file.read_header(str(path)).game for path in SHIPPED} == {*GAMES, *LIBRARY}


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_shipped_weights_are_small_and_still_fit_their_game(path):
    header = weights_file.read_header(str(path))
    assert path.stat().st_size < 4_000_000
    assert header.command.startswith(f"trellis train {header.game} ")
    for options in (header.options, *header.also):
        rules = rules_of(header.game, **options)
        assert Path(shipped_path(rules)).name == path.name
        assert isinstance(evaluator_for(rules, None), Network)
        assert math.isfinite(evaluator_for(rules, None).logit_of(rules.start()))


def test_other_options_get_the_hand_written_evaluation():
    assert not isinstance(evaluator_for(rules_of("cups", rows=7, columns=11, die=3), None), Network)


def test_shipped_weights_load_without_numpy():
    script = """if True:
        import sys, trellis
        assert "patterns" in str(trellis.evaluate(trellis.load({"game": "centerpede"})))
        assert "numpy" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", script], check=True)


def test_shipped_weights_that_no_longer_fit_give_a_warning(tmp_path, monkeypatch, caplog):
    rules = rules_of("connect4")
    weights = random_weights(rules)
    saved(tmp_path / "connect4.npz", rules, weights._replace(header=weights.header._replace(features="0" * 16)))
    monkeypatch.setattr("trellis.net.shipped.__path__", [str(tmp_path)])
    assert _shipped_network.__wrapped__(rules) is None
    assert "connect4.npz: made for another feature set" in caplog.text
