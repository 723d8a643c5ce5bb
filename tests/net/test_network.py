import io
import os
import random
import subprocess
import sys

import numpy as np
import pytest

from tests.net.nets import random_weights, rules_of, saved
from tests.support import GAMES, ROOT, random_game
from trellis.cext.net.network import UNIT, signature
from trellis.cext.search.evaluator import Evaluator
from trellis.learn.model import Model
from trellis.net import weights_file
from trellis.rules.position import unwrap


def states_of(game, seed=1):
    return [unwrap(position)[1] for position in random_game(game, seed)[:-1]]


@pytest.mark.parametrize("width", [64, 192])
@pytest.mark.parametrize("game", GAMES)
def test_a_net_computes_the_documented_formula_from_its_file(game, width):
    rules = rules_of(game)
    core, weights = rules.core, random_weights(rules, width)
    net = weights.network(rules)
    with np.load(io.BytesIO(weights_file.encode(weights, rules)), allow_pickle=False) as file:
        part = {name: file[name] / UNIT for name in file}
    for state in states_of(game)[::3]:
        on = np.unpackbits(np.frombuffer(core.features_of(state), np.uint8), bitorder="little") == 1
        stage = core.stage_of(state)
        hidden = (part["biases"][stage] + part["inputs"][on].sum(0)).clip(0, 1) ** 2
        logit = part["outputs"][stage] @ hidden + part["scales"][stage] @ core.terms_of(state) + part["offsets"][stage]
        assert net.logit_of(state) == pytest.approx(logit, abs=0.01)
        priors = {}
        for move, prior in core.candidates_of(state).items():
            row = (2 * move + core.turn_of(state)) % weights.rows
            learned = part["policy"][row] @ hidden[:64] + part["policy_offsets"][row]
            priors[move] = learned + part["prior_scales"][stage] * prior
        assert net.priors_of(state) == pytest.approx(priors, abs=0.01)


@pytest.mark.parametrize("game", GAMES)
def test_an_answer_does_not_depend_on_what_was_asked_before(game):
    rules = rules_of(game)
    net = random_weights(rules).network(rules)
    states = states_of(game) * 2
    random.Random(0).shuffle(states)
    for state in states:
        assert (net.priors_of(state), net.logit_of(state)) == (net.fork().priors_of(state), net.fork().logit_of(state))


@pytest.mark.parametrize("game", GAMES)
def test_an_untrained_net_is_the_hand_written_evaluation(game):
    rules = rules_of(game)
    net = Model(rules, 64, seed=0).weights(weights_file.new_header(rules, "")).network(rules)
    for state in states_of(game):
        assert net.logit_of(state) == pytest.approx(Evaluator(rules.core).logit_of(state), abs=1e-5)
        assert net.priors_of(state) == rules.core.candidates_of(state)


@pytest.mark.slow
def test_both_builds_give_the_same_answers_and_signatures(tmp_path):
    script = """if True:
        import sys
        from tests.support import GAMES, random_game
        from trellis.net.weights import evaluator_for
        from trellis.rules.position import unwrap
        for game in GAMES:
            for rules, state in map(unwrap, random_game(game, 2)[:-1]):
                net = evaluator_for(rules, f"{sys.argv[1]}/{game}.npz")
                print(net.logit_of(state), net.priors_of(state))
    """
    for game in GAMES:
        saved(tmp_path / f"{game}.npz", rules_of(game))
    command = [sys.executable, "-c", script, tmp_path]
    tuned, portable = (
        subprocess.check_output(command, cwd=ROOT, env={**os.environ, "TRELLIS_PORTABLE": flag}) for flag in "01"
    )
    assert tuned == portable
    assert tuned.count(b"\n") > 100


def test_the_signature_of_a_released_game_stays_as_it_is():
    rules = rules_of("breakthrough")
    assert signature(rules.core, rules.start()) == ("6875d15df25afe55", pytest.approx([345.4, 216.9, 39.25]))


@pytest.mark.parametrize(("size", "width", "rows"), [(10, 64, 1), (0, 65, 1), (0, 320, 1), (0, 64, 0), (0, 64, 15)])
def test_parameters_of_the_wrong_shape_are_refused(size, width, rows):
    rules = rules_of("connect4")
    with pytest.raises(ValueError, match="shape"):
        random_weights(rules)._replace(parameters=bytes(size), width=width, rows=rows).network(rules)


@pytest.mark.parametrize("largest", [1500, 6000, 32767])
@pytest.mark.parametrize("game", ["connect4", "creepers"])
def test_sums_beyond_16_bits_do_not_wrap(game, largest):
    rules, rng = rules_of(game), np.random.default_rng(largest)
    weights = random_weights(rules, 128)
    parameters = np.frombuffer(weights.parameters, np.int16).copy()
    inputs = parameters[: 64 * rules.core.feature_words * 128].reshape(-1, 128)
    inputs[:] = rng.integers(0, largest, inputs.shape) * rng.uniform(-1, 1, 128)
    weights = weights._replace(parameters=parameters.tobytes())
    net = weights.network(rules)
    with np.load(io.BytesIO(weights_file.encode(weights, rules)), allow_pickle=False) as file:
        part = {name: file[name] / UNIT for name in file}
    for share in rng.uniform(0, 1, 40) ** 3:
        on = rng.random(len(inputs)) < share
        hidden = (part["biases"][0] + part["inputs"][on].sum(0)).clip(0, 1) ** 2
        output = net.output_of(np.packbits(on, bitorder="little").tobytes(), 0)
        assert output == pytest.approx(part["outputs"][0] @ hidden + part["offsets"][0], abs=0.01)
