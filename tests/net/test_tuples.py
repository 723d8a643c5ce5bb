"""The tables that the kit derives for a net, and nets for other games than duels."""

import io
import random

import numpy as np
import pytest

import trellis
import trellis.kit
from tests.net.nets import rules_of, saved
from trellis import PositionError
from trellis.cext.net.network import TABLE_UNIT, UNIT
from trellis.learn.model import Model
from trellis.net import weights_file
from trellis.net.weights import evaluator_for
from trellis.rules.contract import CHANCE, NOBODY
from trellis.rules.position import unwrap

GAMES = [("othello", {}), ("yavalath", {"players": 3}), ("2048", {}), ("losalamos", {}), ("oware", {}), ("go", {})]


def noisy(rules):
    weights, rng = Model(rules, 64, 0).weights(weights_file.new_header(rules, "random")), np.random.default_rng(0)
    parameters, tables = (
        rng.integers(-100, 100, len(part) // 2, np.int16) for part in (weights.parameters, weights.tables)
    )
    return weights._replace(parameters=parameters.tobytes(), tables=tables.tobytes())


def some_states(rules, count=12):
    rng, states = random.Random(0), [rules.start()]
    while rules.core.turn_of(states[-1]) != NOBODY and len(states) < 80:
        states.append(rules.core.after(states[-1], rng.choice(rules.core.moves_of(states[-1]))))
    return rng.choices(states[:-1], k=count)


@pytest.mark.parametrize(("game", "options"), GAMES)
def test_a_net_with_tables_computes_the_documented_formula_from_its_file(game, options):
    rules = rules_of(game, **options)
    core, weights = rules.core, noisy(rules)
    net, heads = weights.network(rules), len(rules.players) if len(rules.players) != 2 else 1
    with np.load(io.BytesIO(weights_file.encode(weights, rules)), allow_pickle=False) as file:
        part = dict(file)
    *_, fewest, most = part["sizes"]
    for state in some_states(rules):
        on = np.unpackbits(np.frombuffer(core.features_of(state), np.uint8), bitorder="little") == 1
        stage, player = core.stage_of(state), core.owner_of(state)
        hidden = ((part["biases"][stage] + part["inputs"][on].sum(0)) / UNIT).clip(0, 1) ** 2
        entries = part["starts"] + part["steps"][on].sum(0, dtype=int)[: len(part["starts"])]
        phase, own = np.clip((on.sum() - fewest) / (most - fewest), 0, 1), slice(stage * heads, (stage + 1) * heads)
        outputs = (part["outputs"][own] @ hidden + part["offsets"][own]) / UNIT
        outputs += part["tables"][stage, entries].sum(0) @ (1 - phase, phase) / TABLE_UNIT
        if game == "2048":
            expected = rules.scores(state)[rules.players[0]] + weights.header.unit * outputs
        else:
            odds = np.exp(outputs if heads > 1 else [*outputs, 0])
            expected = odds / odds.sum()
        assert net.values_of(state) == pytest.approx(expected, abs=0.003 * weights.header.unit)
        for move, prior in ({} if core.turn_of(state) == CHANCE else net.priors_of(state)).items():
            row, (_, origin, target) = (len(rules.players) * move + player) % weights.rows, core.parts_of(state, move)
            roles = [(role, cell) for role, cell in ((2, origin), (int(origin >= 0), target)) if cell >= 0]
            looked_up = sum(part["move_tables"][player, role, entries[cell]] for role, cell in roles) / TABLE_UNIT
            learned = (part["policy"][row] @ hidden + part["policy_offsets"][row]) / UNIT
            assert prior == pytest.approx(learned + looked_up, abs=0.003)


def test_cells_that_a_symmetry_or_a_shift_matches_share_a_table():
    rules = rules_of("go")
    starts = dict(zip(rules.layout.grid.named, np.frombuffer(rules.tuples().starts, np.int32), strict=False))
    assert starts["a1"] == starts["j9"] == starts["a9"] != starts["b1"] == starts["a8"] != starts["c1"]
    assert starts["d4"] == starts["e5"] == starts["e4"] != starts["b2"]


def test_a_net_sees_liberties_only_where_groups_are_captured():
    position = trellis.load({"game": "go", "moves": "a1 a2 e5 j9"})
    counts = {name: plane.sum() for name, plane in trellis.kit.planes(position).items() if "libert" in name}
    assert {name: count for name, count in counts.items() if count} == {
        "black with one liberty": 1,
        "white with two liberties": 2,
    }
    assert not any("libert" in name for name in trellis.kit.planes(trellis.load({"game": "hex"})))


def test_a_net_sees_the_cells_that_each_amazon_reaches_first():
    arrows = [f"{file}3" for file in "abcdefghij"] + ["c1", "c2"]
    position = trellis.load(
        {"game": "amazons", "setup": {"pieces": {"white": "a1 d1", "black": "j1", "arrow": arrows}}}
    )
    planes = trellis.kit.planes(position)
    held = {
        player: {f"{'abcdefghij'[file]}{10 - row}" for row, file in np.argwhere(planes[f"{player} territory"])}
        for player in ("white", "black")
    }
    assert held == {"white": {"a2", "b1", "b2", "d2", "e2"}, "black": {"i2", "j2"}}
    assert not any("territory" in name for name in trellis.kit.planes(trellis.load({"game": "checkers"})))


def test_a_net_sees_whose_each_stack_is():
    planes = trellis.kit.planes(trellis.load({"game": "backgammon"}))
    for player in ("white", "black"):
        assert [planes[f"{player} with {height} or more"].sum() for height in range(2, 8)] == [4, 3, 2, 2, 0, 0]
        assert (planes[f"{player} with 2 or more"] == planes[player]).all()
    assert not any("or more" in name for name in trellis.kit.planes(trellis.load({"game": "oware"})))


def test_tables_survive_their_file_and_damage_is_refused(tmp_path):
    rules = rules_of("yavalath")
    weights = noisy(rules)
    path = saved(tmp_path / "w.npz", rules, weights)
    assert weights_file.read(str(path), rules) == weights
    with np.load(path) as file:
        arrays = dict(file)
    for name, array, cause in [
        ("starts", arrays["starts"] + 10**6, "starts outside"),
        ("steps", arrays["steps"][1:], "no tuples have this shape"),
        ("sizes", arrays["sizes"][1:], "sizes: expected 4 counts"),
        ("tables", arrays["tables"][:, 1:], "tables: made for another"),
    ]:
        np.savez(path, **arrays | {name: np.ascontiguousarray(array)})
        with pytest.raises(PositionError, match=cause):
            weights_file.read(str(path), rules)


def test_steps_that_lead_out_of_the_tables_stay_inside():
    rules = rules_of("yavalath")
    weights = noisy(rules)
    net = weights._replace(tuples=weights.tuples._replace(steps=b"\xfe" * len(weights.tuples.steps))).network(rules)
    assert all(abs(net.logit_of(state)) < 10 and net.priors_of(state) for state in some_states(rules))


@pytest.mark.parametrize(
    ("tuning", "spec", "engine"),
    [({}, "auto", "mcts"), ({"auto": "alphabeta"}, "auto", "alphabeta"), ({"auto": "alphabeta"}, "mcts", "mcts")],
)
def test_auto_takes_the_engine_that_the_weights_name(tmp_path, tuning, spec, engine):
    rules = rules_of("yavalath")
    weights = noisy(rules)
    path = saved(tmp_path / "w.npz", rules, weights._replace(header=weights.header._replace(tuning=tuning)))
    assert trellis.analyze(trellis.load({"game": "yavalath"}), engine=spec, nodes=50, weights=path).engine == engine


def test_the_settings_in_weights_count_unless_the_spec_has_its_own(tmp_path):
    rules, position = rules_of("yavalath"), trellis.load({"game": "yavalath"})
    weights = noisy(rules)

    def visits(settings, spec):
        header = weights.header._replace(tuning={"mcts": settings})
        path = saved(tmp_path / f"{len(settings)}.npz", rules, weights._replace(header=header))
        return trellis.analyze(position, engine=spec, nodes=1000, top=1, weights=path).moves[0].visits

    assert visits("exploration=9", "mcts") == visits("", "mcts:exploration=9") != visits("", "mcts")
    assert visits("exploration=9", "mcts:exploration=0.7") == visits("", "mcts")
    with pytest.raises(PositionError, match=r"tuning\.mcts.*threads"):
        visits("threads=200", "mcts")


def test_a_game_that_is_no_duel_is_evaluated_by_its_net_alone(tmp_path):
    position = trellis.load({"game": "yavalath", "options": {"players": 3}, "moves": "e5"})
    rules, state = unwrap(position)
    path = saved(tmp_path / "w.npz", rules, noisy(rules))
    assert trellis.evaluate(position, weights=path).value == evaluator_for(rules, path).values_of(state)[1]
    with pytest.raises(PositionError, match="only a net"):
        trellis.evaluate(position, weights="none")
