import random

import pytest

import trellis
from trellis.rules.position import unwrap
from trellis.search.survey import plan_for_alphabeta


def start_of(game):
    return trellis.load({"game": game})


@pytest.mark.parametrize(
    ("game", "kind"),
    [(game, "mcts") for game in ("go", "hex")]
    + [(game, "alphabeta") for game in ("othello", "yavalath", "amazons", "checkers", "losalamos")],
)
def test_auto_takes_mcts_where_many_moves_last_and_the_end_is_far(game, kind):
    assert trellis.Engine("auto", weights="none").kind_for(unwrap(start_of(game))[0]) == kind


@pytest.mark.parametrize(("game", "spec", "nodes"), [("hex", "mcts", 150), ("othello", "auto", 1500)])
def test_it_beats_mcts_that_learns_nothing(game, spec, nodes):
    rules, start = unwrap(start_of(game))
    score = 0
    for seed in range(10):
        players = [(spec, nodes), ("mcts:rave=0", 150)][:: -1 if seed % 2 else 1]
        engines = [trellis.Engine(name, seed=seed, memory=8, weights="none") for name, _ in players]
        state = start
        while (result := rules.core.result_of(state)) is None:
            turn = rules.core.turn_of(state)
            found = engines[turn].search(rules, state, nodes=players[turn][1])
            state = rules.core.after(state, found.lines[0].moves[0])
        score += 1 - result if seed % 2 else result
    assert score >= 8


def random_states(rules, games):
    rng = random.Random(0)
    for _ in range(games):
        state = rules.start()
        while rules.core.result_of(state) is None:
            yield state
            state = rules.core.after(state, rng.choice(rules.core.moves_of(state)))


def test_the_survey_finds_the_worth_of_a_corner_in_othello():
    game = start_of("othello")
    rules = unwrap(game)[0]
    evaluator = plan_for_alphabeta(rules).evaluator.fork()
    line = game
    for token in ["d3", "c3", "b3", "b2", "f5", "a3"]:
        line = line.play(token)
    logits = {token: evaluator.logit_of(unwrap(line.play(token))[1]) for token in line.moves()}
    corner = logits.pop("a1")
    assert corner > max(logits.values()) + 0.5


def test_the_linear_evaluation_does_not_depend_on_what_was_asked_before():
    rules = unwrap(start_of("othello"))[0]
    evaluator, states = plan_for_alphabeta(rules).evaluator.fork(), list(random_states(rules, 2))
    assert [evaluator.logit_of(state) for state in states] == [evaluator.fork().logit_of(state) for state in states]


@pytest.mark.parametrize("game", ["checkers", "losalamos"])
def test_captures_are_forcing_where_a_game_names_nothing(game):
    rules, seen = unwrap(start_of(game))[0], 0
    for state in random_states(rules, 2):
        captures = {move for move in rules.core.moves_of(state) if "x" in rules.token(state, move)}
        assert set(rules.core.forcing_of(state)) == captures
        seen += len(captures)
    assert seen > 10


def test_the_survey_sees_sudden_ends():
    plans = {
        game: plan_for_alphabeta(unwrap(start_of(game))[0]).settings for game in ("checkers", "losalamos", "yavalath")
    }
    assert [game for game, settings in plans.items() if settings["futility"] > 10] == ["yavalath"]


@pytest.mark.parametrize("spec", ["auto", "mcts", "alphabeta"])
@pytest.mark.parametrize("game", ["yavalath", "hex"])
def test_the_shortest_search_misses_no_win_or_loss_in_one(game, spec):
    rules = unwrap(trellis.load({"game": game, "options": {"size": 4} if game == "hex" else {}}))[0]
    core, engine, tried = rules.core, trellis.Engine(spec, weights="none", memory=1), 0

    def wins(state):
        mover = core.turn_of(state)
        return {move for move in core.moves_of(state) if core.result_of(core.after(state, move)) == 1 - mover}

    def is_safe(state, move):
        after = core.after(state, move)
        return core.result_of(after) != core.turn_of(state) and not wins(after)

    for state in random_states(rules, 12):
        moves = core.moves_of(state)
        wanted = wins(state) or {move for move in moves if is_safe(state, move)}
        if 0 < len(wanted) < 3 < len(moves):
            assert engine.search(rules, state, nodes=1).lines[0].moves[0] in wanted
            tried += 1
    assert tried >= 3


def test_a_reset_engine_forgets_what_it_learned():
    rules, state = unwrap(start_of("yavalath"))
    engine = trellis.Engine("mcts", memory=1, weights="none")
    first = engine.search(rules, state, nodes=20_000)
    engine.reset()
    assert engine.search(rules, state, nodes=20_000) == first


def test_threads_rank_every_move_once_in_little_memory():
    position = start_of("hex")
    found = trellis.analyze(position, engine="mcts", weights="none", nodes=20_000, threads=2, memory=1, top=200)
    assert len({each.move for each in found.moves}) == len(found.moves) == 121
