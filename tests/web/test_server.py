import gc
import json
import time
import weakref
from itertools import product

import httpx
import pytest

import trellis
from tests.support import GAMES, ROOT, random_game
from trellis.web import app, jobs, streaming


def place(game, moves="", **more):
    return {"start": json.dumps({"game": game}), "moves": moves.split(), **more}


def messages(response):
    return [json.loads(line) for line in response.text.splitlines()]


@pytest.fixture
def client(connect):
    return connect()


def refusal(response):
    assert response.status_code == 400
    return response.json()["error"]


@pytest.mark.parametrize("game", GAMES)
def test_every_kind_of_position_has_a_view_an_analysis_and_an_editor(client, game):
    for position in {position.to_move: position for position in random_game(game, 3)}.values():
        request = place(game, " ".join(position.history))
        view = client.post("view", json=request).json()
        assert [step["token"] for step in view["steps"]] == position.moves()
        last = messages(client.post("analyze", json=request | {"time": 0.02}))[-1]
        assert bool(last["lines"]) == (position.result is None)
        assert client.post("edit", json=request).json()["problem"] is None


def test_values_are_the_first_players_whoever_is_to_move(client):
    x_wins, o_wins = (place("connect4", moves) for moves in ("4 4 5 5 3", "1 4 1 5 7 3"))
    assert messages(client.post("analyze", json=x_wins))[-1]["value"] == 1
    assert [line["value"] for line in messages(client.post("analyze", json=o_wins))[-1]["lines"]] == [0, 0, 0]
    estimates = messages(client.post("estimates", json=place("connect4", "1 2 1 2 1 2 1", steps=[6, 7])))
    assert [(estimate["step"], estimate["value"]) for estimate in estimates] == [(6, 1), (7, 1)]


def test_a_request_cannot_ask_for_more_time_than_the_server_gives(connect):
    last = messages(connect(time=0.05).post("analyze", json=place("centerpede", time=10**6)))[-1]
    assert last["lines"]
    assert not last["exact"]


def test_searches_beyond_the_limit_wait_until_a_connection_closes(connect, monkeypatch):
    monkeypatch.setattr(streaming, "MAX_SEARCHES", 1)
    client = connect(time=3600)
    with client.stream("POST", "analyze", json=place("centerpede")) as first:
        lines = first.iter_lines()
        next(lines)
        with pytest.raises(httpx.ReadTimeout):
            client.post("reply", json=place("connect4", level=1), timeout=0.3)
    assert messages(client.post("reply", json=place("connect4", level=1)))[0]["token"] in "1234567"
    while len(client.searches):
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:1234", "origin": "http://localhost:1234"}, 200),
        ({"host": "[::1]:1234"}, 200),
        ({"host": "board.example"}, 403),
        ({"host": "localhost.example"}, 403),
        ({"host": "192.0.2.1"}, 403),
        ({"host": "["}, 403),
        ({"origin": "http://board.example"}, 403),
        ({"host": "localhost:1234", "origin": "http://localhost:9"}, 403),
        ({"origin": "null"}, 403),
    ],
)
def test_host_and_origin_are_checked(client, headers, status):
    response = client.post("view", json=place("cups"), headers=headers)
    assert response.status_code == status
    assert "default-src 'none'" in response.headers["content-security-policy"]


def test_no_request_makes_the_server_run_or_read_a_file(client, tmp_path):
    script = tmp_path / "game.py"
    script.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "position.json").write_text('{"game": "cups"}')
    for game in (str(script), str(tmp_path / "position.json"), f"openspiel:efg_game(filename={script})"):
        assert "unknown game" in refusal(client.post("open", json={"game": game}))
        assert "unknown game" in refusal(client.post("view", json=place(game)))
    assert "no longer holds" in refusal(client.get("collections/games.jsonl"))
    assert client.get(str(client.base_url.join("/%2e%2e/app.py"))).status_code == 404
    assert not (tmp_path / "ran").exists()


def test_requests_are_bounded_in_size(client, monkeypatch):
    monkeypatch.setattr(app, "MAX_UPLOAD", 2**20)
    assert "limit of 8 MB" in refusal(client.post("view", content=b" " * (app.MAX_REQUEST + 1)))
    assert "limit of 1 MB" in refusal(client.post("open", content=iter([b" " * 2**20, b" "])))


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("view", [], "expected an object"),
        ("view", {"start": {"game": "cups"}}, "start: expected text"),
        ("view", {"start": "[]"}, "expected a JSON object"),
        ("view", place("cups", "z@a1"), "illegal"),
        ("view", place("cups") | {"moves": [None]}, "moves[0]"),
        ("analyze", place("cups", time="nan"), "time"),
        ("reply", place("cups", level=99), "level"),
        ("estimates", place("cups", steps=[1]), "steps[0]"),
        ("picture", place("cups", kind="pdf"), "kind"),
        ("file", place("cups", variations=[["z@a1"]]), "variations[0]"),
        ("edit", place("cups", edits=[{"tool": "Cups: Plant", "cell": "z9"}]), "no cell 'z9'"),
        ("edit", place("cups", edits=[{"setting": "Rules: Rows", "value": 9}]), "Rows: expected a whole number"),
        ("edit", place("cups", edits=[{}]), "edits[0].setting"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(client, route, body, cause):
    assert cause in refusal(client.post(route, json=body))


def test_an_error_inside_a_search_reaches_the_page(client):
    request = place("cups", "p@a2 z@a1 p@b2 a1xa2", level=6)
    assert messages(client.post("reply", json=request)) == [{"error": "no player is to move"}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_open_however_they_were_saved(client, encoding):
    record = {"game": "cups", "moves": "P@A2", "info": {"players": {"plants": "Zoë"}}}
    pretty = json.dumps(record, ensure_ascii=False, indent=1).replace("\n", "\r\n")
    game = client.post("open", content=pretty.encode(encoding)).json()["game"]
    assert (game["lines"][0][0]["token"], json.loads(game["info"])) == ("p@a2", record["info"])

    lines = "\r\n".join([json.dumps(record, ensure_ascii=False), "", '{"game": "cups", "mov'])
    key = client.post("open", content=lines.encode(encoding)).json()["collection"]["key"]
    good, cut = (row["cells"] for row in client.get(f"collections/{key}").json()["rows"])
    assert good == ["Zoë (plants)", "zombies", "unfinished", "1"]
    assert "not JSON" in cut[2]
    assert "game 3" in refusal(client.get(f"collections/{key}/3"))


@pytest.mark.parametrize(
    "info", [None, "\ud83c", [1], {}, {"trellis_variations": ["no step"]}, {"trellis_variations": ["1 2"], "n": 10**30}]
)
def test_a_file_comes_back_as_it_was_opened(client, info):
    original = trellis.load({"game": "connect4", "moves": "44", "info": info}).to_dict()
    game = client.post("open", content=json.dumps(original)).json()["game"]
    main, *others = ([step["token"] for step in line] for line in game["lines"])
    request = {"start": game["start"], "moves": main, "info": game["info"], "variations": others}
    assert client.post("file", json=request).json() == original


def test_variations_are_added_to_what_info_already_holds(client):
    for info, kept in ("text", {"note": "text"}), ({"trellis_variations": 5}, {"note": {"trellis_variations": 5}}):
        saved = client.post("file", json=place("connect4", "4", info=json.dumps(info), variations=[["3"]])).json()
        assert saved["info"] == kept | {"trellis_variations": ["3"]}


@pytest.mark.parametrize(
    ("held", "shown", "warning"),
    [
        (["4 3 3", "4 5 9"], 1, "Variation 2 is not shown, but stays in the file: step 3: '9' is illegal"),
        (["9", {"a": 1}, "9", "9", "3"], 1, "In all, 4 variations cannot be played"),
        ([f"3 {a} {b} {c} {d}" for a, b, c, d in product("1234567", repeat=4)][:1001], 1000, "first 1,000 of 1,001"),
        (["4 4 1"], 1, "part of the main line"),
    ],
    ids=["one illegal", "many illegal", "too many", "past the end"],
)
def test_variations_that_cannot_be_shown_are_named_and_saved_again(client, held, shown, warning):
    info = {"players": {"x": "A", "o": "B"}, "trellis_variations": held}
    game = client.post("open", json={"game": "connect4", "moves": "44", "info": info}).json()["game"]
    main, *others = ([step["token"] for step in line] for line in game["lines"])
    assert len(others) == shown
    assert warning in " ".join(game["warnings"])
    request = {"start": game["start"], "moves": main, "info": game["info"], "variations": [*others, ["7"]]}
    saved = client.post("file", json=request).json()["info"]
    assert saved.keys() == info.keys()
    assert saved["players"] == info["players"]
    assert sorted(saved["trellis_variations"], key=str) == sorted([*held, "7"], key=str)


def test_making_room_for_variations_moves_no_other_key(client):
    for info, kept in [
        ({"n": 1, "trellis_variations": 5}, {"n": 1, "note": {"trellis_variations": 5}, "trellis_variations": ["3"]}),
        ({"note": 1, "trellis_variations": 5}, {"note": 1, "trellis_variations": ["3", 5]}),
    ]:
        game = client.post("open", json={"game": "connect4", "info": info}).json()["game"]
        assert "not a list" in game["warnings"][0]
        saved = client.post("file", json=place("connect4", "4", info=game["info"], variations=[["3"]])).json()
        assert saved["info"] == kept


@pytest.mark.parametrize("route", ["view", "edit", "file", "steps"])
def test_a_request_copies_its_record_only_a_few_times(client, monkeypatch, route):
    history = random_game("centerpede", 1)[-1].history
    copied, assemble = [], trellis.rules.position._assemble
    monkeypatch.setattr(
        trellis.rules.position, "_assemble", lambda *parts: copied.append(len(parts[2])) or assemble(*parts)
    )
    request = place("centerpede", " ".join(history[:-1])) | ({"text": history[-1]} if route == "steps" else {})
    assert client.post(route, json=request).status_code == 200
    assert len(history) > 20
    assert len(history) - 1 <= sum(copied) <= 3 * len(history)


def test_the_server_holds_no_engines_but_its_idle_ones(client, monkeypatch):
    alive = weakref.WeakSet()

    class Counted(jobs.Engine):
        def __init__(self, *arguments, **keywords):
            super().__init__(*arguments, **keywords)
            alive.add(self)

    monkeypatch.setattr(jobs, "Engine", Counted)
    gc.disable()
    try:
        for level in (1, 2, 3, 4) * 2:
            assert "token" in messages(client.post("reply", json=place("connect4", level=level)))[0]
            assert "error" in messages(client.post("reply", json=place("connect4", "1 2 1 2 1 2 1", level=level)))[0]
            assert "token" in messages(client.post("reply", json=place("breakthrough", level=level)))[0]
        assert messages(client.post("analyze", json=place("connect4", time=0.01)))
        assert (len(alive), len(client.searches)) == (2, 0)
    finally:
        gc.enable()


def test_a_running_tournament_shows_its_new_games(connect, tmp_path):
    forfeit = {"game": "cups", "info": {"score": 0, "end": "forfeit"}}
    (tmp_path / "games.jsonl").write_text('{"game": "cups"}\n')
    client = connect(tmp_path)
    assert client.get("collections/named").json()["total"] == 1
    with (tmp_path / "games.jsonl").open("a") as file:
        file.write(json.dumps(forfeit) + "\n")
    assert client.get("collections/named?page=9").json()["rows"][1]["cells"][2] == "zombies (forfeit)"


def test_pictures_are_offered_in_both_formats(client):
    assert client.post("picture", json=place("cups", kind="png")).content.startswith(b"\x89PNG")
    assert client.post("picture", json=place("cups", kind="svg")).text.startswith("<svg")


def test_a_folder_is_served_before_its_first_game_and_with_a_broken_one(connect, tmp_path):
    (tmp_path / "run.json").write_text("{}")
    assert connect(tmp_path).get("collections/named").json()["total"] == 0
    (tmp_path / "games.jsonl").write_text('{"game": "cups", "moves": "z9"}\n{"game": "cups"}\n')
    client = connect(tmp_path)
    broken, good = (row["cells"][2] for row in client.get("collections/named").json()["rows"])
    assert ("is illegal" in broken, good, client.get("launch").json()["game"]) == (True, "unfinished", None)


def test_any_failure_of_a_search_reaches_the_page_and_the_terminal(client, monkeypatch, caplog):
    monkeypatch.setattr(jobs, "choose", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in messages(client.post("reply", json=place("connect4", level=1)))[0]["error"]
    assert "Traceback" in caplog.text


def test_the_review_is_that_of_the_library_figure_for_figure(client):
    game = trellis.load({"game": "breakthrough", "moves": "a2-a3 b7-b6 a3-a4 b6-b5 h2-h3 b5xa4"})
    wanted = trellis.review(game, effort="quick")
    last = messages(client.post("review", json=place("breakthrough", " ".join(game.history), effort="quick")))[-1]
    assert [estimate["value"] for estimate in last["estimates"]] == wanted.values
    assert [(one["loss"], one["why"]) for one in last["remarks"]] == [(t.loss, t.why) for t in wanted.turns if t.mark]
    assert last["remarks"]
    assert wanted.effort.words in last["report"]["explanation"]


def test_words_are_the_same_whichever_step_they_are_asked_from(client):
    moves = list(random_game("creepers", 1)[25].history)
    lines = [{"moves": moves, "skip": skip} for skip in range(26)] + [{"moves": ["own"], "skip": 0}]
    *answers, illegal = client.post("words", json=place("creepers", lines=lines)).json()
    assert (answers, illegal) == ([answers[0][skip:] for skip in range(26)], [])
    assert len(answers[0]) == 25


@pytest.mark.parametrize(
    ("game", "options", "count"),
    [("2048", {}, 1), ("pig", {"players": 6}, 6), ("yavalath", {"players": 3}, 3), ("examples/kit/partners.py", {}, 4)],
)
def test_any_number_of_players_is_analysed_played_and_reviewed(connect, game, options, count):
    client = connect(ROOT / game if "/" in game else game, time=0.02)
    name = client.get("launch").json()["game"]["name"]
    positions = random_game(name, 1, options=options)
    start = json.dumps({"game": name, "options": options})
    last_seat = next(position for position in positions if position.to_move == position.players[-1])
    request = {"start": start, "moves": last_seat.history}
    analysis = messages(client.post("analyze", json=request))[-1]
    assert (len(analysis["values"]), list(analysis["lines"][0]["values"])) == (count, [str(count - 1)])
    assert messages(client.post("reply", json=request | {"level": 3}))[0]["token"] in last_seat.moves()
    review = messages(client.post("review", json={"start": start, "moves": positions[4].history, "effort": "quick"}))
    assert (review[-1]["fraction"], len(review[-1]["estimates"][-1]["values"])) == (1, count)
    end = client.post("view", json={"start": start, "moves": positions[-1].history}).json()
    if count > 1 and positions[-1].result != "draw":
        assert end["estimate"]["values"] == [int(player in end["winners"]) for player in range(count)]


@pytest.mark.parametrize(
    ("game", "moves", "endings"),
    [("cups", {"place", "step", "fight"}, 2), ("connect4", {"drop"}, 1), ("checkers", {"move", "jump"}, 1)],
)
def test_the_rules_have_a_picture_of_each_kind_of_move_and_ending(client, game, moves, endings):
    guide = client.post("guide", json=place(game)).json()
    assert {example["title"] for example in guide["moves"]} >= moves
    assert len(guide["endings"]) >= endings
    assert all(example["board"] and example["words"] for example in guide["moves"] + guide["endings"])


def test_a_puzzle_is_found_and_takes_its_own_solution(connect):
    client = connect(time=600)
    (found,) = messages(client.post("puzzle", json=place("connect4", "4 4 5 5", seed=1)))
    game, (line,) = found["game"], found["game"]["lines"]
    solution = [step["token"] for step in game["puzzle"]["solution"]]
    request = {"start": game["start"], "moves": [step["token"] for step in line], "info": game["info"]}
    assert messages(client.post("attempt", json=request | {"turn": solution}))[0]["solved"]


def test_a_proven_line_is_shown_to_its_end(client):
    lines = messages(client.post("analyze", json=place("connect4", "4 4 5", time=0.2)))[-1]["lines"]
    lost = [line for line in lines if line["endsIn"]]
    assert [len(line["steps"]) for line in lost] == [line["endsIn"] for line in lost] != []


def test_the_reasons_under_the_lines_name_no_reply_of_their_own(client):
    (found,) = messages(client.post("reasons", json=place("connect4", turn="4", best="4")))
    assert "reply" not in found["why"]
