import json
import random
from collections import Counter

import pytest

import trellis
from tests.arena.matches import records
from tests.support import GAMES, ROOT, random_game
from trellis.arena.openings import draw_outcome
from trellis.arena.runs import tournament
from trellis.arena.standings import standings
from trellis.rules.position import unwrap


def play(game="connect4", agents=("greedy", "random"), **settings):
    games = []
    return tournament(game, agents, **{"workers": 1, "on_game": games.append, **settings}), games


def opening_of(game):
    return game["moves"][: game["info"]["opening_steps"]]


def write_book(path, *openings, encoding="utf-8"):
    lines = (json.dumps({"game": "connect4", "moves": moves}) + "\r\n" for moves in openings)
    path.write_bytes("".join(lines).encode(encoding))
    return path


@pytest.mark.parametrize("game", GAMES)
def test_records_load_and_end_as_they_say(game, tmp_path):
    results, games = play(game, games=4, out=tmp_path)
    assert games == records(tmp_path)
    assert results == standings(tmp_path)
    for record in games:
        assert trellis.load(record).result == record["info"]["result"]
        assert trellis.load(record).to_dict() == record


def test_a_pair_shares_its_opening_and_its_dice_with_sides_swapped():
    _, games = play("cups", games=40)
    compared, sequences = 0, set()
    for one, other in zip(games[::2], games[1::2], strict=True):
        assert opening_of(one) == opening_of(other)
        assert list(one["info"]["players"].values()) == list(other["info"]["players"].values())[::-1]
        rolls = [[step for step in game["moves"] if step.startswith("roll:")] for game in (one, other)]
        shared = min(map(len, rolls))
        assert rolls[0][:shared] == rolls[1][:shared]
        compared += shared
        sequences.add(tuple(rolls[0]))
    assert compared > 50
    assert len(sequences) > 10


def test_outcomes_are_drawn_by_their_odds():
    roll = next(position for position in random_game("cups", 1) if position.to_move == "chance")
    (rules, state), rng = unwrap(roll), random.Random(0)
    counts = Counter(rules.token(state, draw_outcome(rules.core, state, rng)) for _ in range(10_000))
    assert {token: count / 10_000 for token, count in counts.items()} == pytest.approx(roll.chances(), abs=0.015)


def test_a_run_may_start_at_a_pending_roll_and_keeps_options():
    roll = next(position for position in random_game("cups", 1, options={"columns": 7}) if position.chances())
    for record in play(roll, games=2, opening_steps=0)[1]:
        assert record["options"] == {"columns": 7}
        assert opening_of(record) == list(roll.history)
        assert trellis.load(record).result


def test_random_games_give_the_published_length_and_score():
    results, games = play(agents=["random", "random"], games=6000)
    assert results.sides[0].score_low < 0.5572 < results.sides[0].score_high
    assert sum(len(game["moves"]) for game in games) / 6000 == pytest.approx(21.31, abs=0.3)


def test_the_same_seed_gives_the_same_bytes_with_any_number_of_workers(tmp_path):
    agents = ["mcts:nodes=40", "alphabeta:depth=2", "greedy"]
    for name, workers, seed in (("one", 1, 5), ("three", 3, 5), ("other", 1, 6)):
        tournament("cups", agents, games=8, out=tmp_path / name, workers=workers, seed=seed)
    one, three, other = ((tmp_path / name / "games.jsonl").read_bytes() for name in ("one", "three", "other"))
    assert one == three != other


def test_deterministic_agents_do_not_repeat_one_game():
    _, games = play(agents=["alphabeta:depth=1", "alphabeta:depth=2"], games=20)
    assert len({tuple(game["moves"]) for game in games}) >= 18


def test_an_opening_never_ends_the_game():
    _, games = play(games=20, opening_steps=100)
    assert all(0 < game["info"]["opening_steps"] < len(game["moves"]) for game in games)


@pytest.mark.parametrize(("gauntlet", "met"), [(False, [(0, 1), (0, 2), (1, 2)]), (True, [(0, 1), (0, 2)])])
def test_every_pairing_gets_its_games_even_an_odd_number(gauntlet, met):
    results, games = play(agents=["greedy", "random", "random"], games=5, gauntlet=gauntlet)
    assert Counter(tuple(sorted(game["info"]["agents"])) for game in games) == dict.fromkeys(met, 5)
    assert [(row.games, sum(row.pairs)) for row in results.pairings] == [(5, 2)] * len(met)


def test_results_by_agent_by_side_and_by_pair_recount_from_the_records_with_the_same_spec_twice():
    results, games = play(agents=["random", "random"], games=600)
    assert sorted((row.agent, row.name) for row in results.standings) == [("random", "random"), ("random", "random #2")]
    endings = [(game["info"]["players"], trellis.load(game).result) for game in games]
    for row in results.standings:
        for side, other in ("xo", "ox"):
            seen = Counter(result for players, result in endings if players[side] == row.name)
            assert row.sides[side] == (seen[side], seen["draw"], seen[other])
        assert (row.wins, row.draws, row.losses) == tuple(map(sum, zip(*row.sides.values(), strict=True)))
    seen = Counter(result for _, result in endings)
    assert results.sides[0][:4] == ("x", seen["x"], seen["draw"], seen["o"])
    halves = [1 if result == "draw" else 2 * (players[result] == "random") for players, result in endings]
    pairs = Counter(map(sum, zip(halves[::2], halves[1::2], strict=True)))
    assert results.pairings[0].pairs == tuple(pairs[points] for points in range(5))


def test_a_game_past_the_step_limit_is_a_marked_draw_and_all_draws_give_strict_json():
    results, games = play(games=2, max_steps=6)
    for game in games:
        assert (len(game["moves"]), game["info"]["end"], game["info"]["result"]) == (6, "adjudicated", "draw")
    assert results.adjudicated == 2
    assert all(row.elo_low < row.elo == 0 < row.elo_high for row in results.standings)
    assert json.loads(json.dumps(results.to_dict(), allow_nan=False)) == results.to_dict()


def test_a_side_that_always_wins_gets_an_interval_from_its_pairs_not_its_games(tmp_path):
    book = write_book(tmp_path / "book.jsonl", *(f"1{a}1{b}17" for a in "23456" for b in "23"))
    first, second = play(agents=["greedy", "greedy"], games=20, book=book)[0].sides
    assert (first.score, first.score_high, second.score_low) == (1, 1, 0)
    assert 0.02 < first.score_low**10 < 0.06


def test_a_win_on_the_last_step_allowed_is_a_win():
    start = trellis.load({"game": "connect4", "moves": "121212"})
    _, games = play(start, games=1, max_steps=1, opening_steps=0)
    assert (games[0]["info"]["end"], games[0]["info"]["result"]) == ("rules", "x")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_book_is_taken_in_turn_and_going_round_it_again_is_pointed_out(encoding, tmp_path, caplog):
    _, games = play(games=6, book=write_book(tmp_path / "book.jsonl", "44", "123", encoding=encoding))
    assert ["".join(opening_of(game)) for game in games] == ["44", "44", "123", "123", "44", "44"]
    assert [game["info"]["book_line"] for game in games] == [1, 1, 2, 2, 1, 1]
    assert "2 openings for 3 pairs" in caplog.text


@pytest.mark.parametrize(
    ("game", "moves", "cause"),
    [("connect4", "48", "line 2: moves: step 2"), ("connect4", "1212121", "line 2: the game is over"),
     ("cups", "4", "line 1: a position of connect4")],
)  # fmt: skip
def test_a_bad_book_is_refused_with_its_line(game, moves, cause, tmp_path):
    with pytest.raises(trellis.PositionError, match=f"book.jsonl: {cause}"):
        play(game, book=write_book(tmp_path / "book.jsonl", "44", moves))


def test_the_sprt_stops_at_the_same_pair_with_any_workers_and_stays_stopped(tmp_path):
    first = play(sprt=(0, 20), out=tmp_path)[0]
    assert first.sprt.verdict == "H1"
    assert first.games == len(records(tmp_path)) == 2 * sum(first.pairings[0].pairs)
    assert play(sprt="0,20", workers=2)[0] == play(sprt="0,20", out=tmp_path)[0] == standings(tmp_path) == first
    assert play(sprt=(0, 20), games=first.games - 2)[0].sprt.verdict == "undecided"
    assert play(agents=["random", "greedy"], sprt=(0, 20))[0].sprt.verdict == "H0"


def test_a_game_in_a_python_file_plays_in_workers_and_standings_do_not_need_it(tmp_path):
    game = tmp_path / "arena_game.py"
    source = (ROOT / "examples/plugins/tictactoe.py").read_text()
    game.write_text(source.replace("tictactoe", "arena_game").replace("TicTacToe", "ArenaGame"))
    results, games = play(game, games=10, workers=2, out=tmp_path / "run")
    assert play(game, games=10)[1] == games
    assert play(game, [f"python:{ROOT}/examples/agents/flat.py:take_a_win", "random"], games=2)[0].forfeits == 0
    manifest = tmp_path / "run/run.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"revision": "an earlier one"}))
    with pytest.raises(trellis.PositionError, match="the game's file has changed"):
        play(game, games=12, out=tmp_path / "run")
    game.unlink()
    assert standings(tmp_path / "run") == results


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_toml_file_describes_a_run_with_paths_from_its_own_folder(encoding, tmp_path):
    write_book(tmp_path / "book.jsonl", "44")
    (tmp_path / "start.json").write_text('{"game": "connect4"}')
    (tmp_path / "mine.py").write_text("def last(position):\n    return position.moves()[-1]\n")
    text = """game = "start.json"\r\nagents = ["python:mine.py:last,name=Zoë", "random"]\r\nbook = "book.jsonl"
              games =\u00a04\r\nmax-steps = 3\r\nclock = "60+1"\r\nout = "run"\r\nworkers = 1"""
    (tmp_path / "run.toml").write_bytes(text.encode(encoding))
    results = tournament(tmp_path / "run.toml", games=1, nodes=5)
    [record] = records(tmp_path / "run")
    assert (record["moves"][:3], record["info"]["players"]["x"], results.adjudicated) == (["4", "4", "7"], "Zoë", 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 2\nfuture = 1", "needs a newer Trellis"),
        ("gmaes = 2", "did you mean 'games'"),
        ("game = ", "not TOML"),
        ('```toml\ngame = "cups"\n```', "remove the ``` lines"),
        ("game = “cups”", "straight double quotes"),
        ('game = "cups"\nagents = "random"', "agents: expected a list"),
        ('game = "cups"\nagents = ["random", "random"]\ntime = nan', "time: expected a number"),
        ('agents = ["random", "random"]', "game: missing"),
    ],
)
def test_a_bad_toml_file_is_named(text, cause, tmp_path):
    (tmp_path / "run.toml").write_text(text)
    with pytest.raises(trellis.PositionError, match=f"run.toml: .*{cause}"):
        tournament(tmp_path / "run.toml")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"agents": ["random"]}, "two agents or more"),
        ({"agents": ["random:name=a", "greedy:name=a"]}, "two agents are named 'a'"),
        ({"agents": ["random"] * 65}, "the limit is 64"),
        ({"agents": ["random"] * 3, "sprt": (0, 5)}, "two agents, no more"),
        ({"games": 0}, "games: expected a whole number"),
        ({"sprt": "5,0"}, "must be below"),
        ({"sprt": "5"}, "expected ELO0,ELO1"),
        ({"sprt_alpha": 0.1}, "without sprt"),
        ({"clock": "1+2+3"}, r"expected SECONDS\+INCREMENT"),
        ({"clock": "1+0", "nodes": 5}, "not both"),
        ({"time": float("inf")}, "time: expected a number"),
        ({"workers": 0}, "workers: expected a whole number"),
        ({"cluster": "tcp://127.0.0.1:1"}, "not both"),
        ({"out": ""}, "expected a path"),
        ({"out": __file__}, "cannot be used as a folder"),
        ({"game": trellis.load({"game": "connect4", "moves": "1212121"})}, "already over"),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(trellis.PositionError, match=cause):
        play(**settings)
