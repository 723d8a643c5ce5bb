"""The board in real Chromium. Every test also fails on a console error or a request to another host."""

import json
import time

import pytest

import trellis
from tests.support import ROOT, run

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)

WHOLE_GAMES = {
    "centerpede": "g4-g5 g11-g10 f12+f13 j2+j3 g5-h6 h15+h14 xj2 f2-g3 xh15",
    "cups": "earn z@a1 p@b5 z@b1 p@a4 a1-a2 p@b2 a2-a3 earn b1xb2 roll:plant p@b3 a3xa4 "
    "roll:tie roll:zombie earn a4-a5",
    "creepers": "draw:turn draw:straight draw:turn draw:straight draw:straight draw:straight draw:straight "
    "draw:straight own draw:straight draw:lift f1n:l end draw:straight draw:turn mixed o@c2 c2-a4 g12s:lsr "
    "draw:turn draw:turn draw:straight draw:straight own draw:straight draw:pierce xa4 e1w:l",
}
PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True}


def write(path, **document):
    path.write_text(json.dumps(document))
    return path


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(("game", "screen"), [("centerpede", PHONE), ("cups", {}), ("creepers", {})])
def test_a_game_is_played_by_clicks_to_its_end(open_board, game, screen):
    board = open_board(game, **screen)
    end = board.play(trellis.load({"game": game}), WHOLE_GAMES[game].split())
    assert board.status() == f"Game over: won by {end.result}"
    assert trellis.load(board.document()).history == end.history
    assert board.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_variations_survive_a_reload_and_a_saved_file(open_board, tmp_path):
    info = {"seed": 2**63 + 1, "note": "<img src=x onerror=alert(1)>"}
    board = open_board(write(tmp_path / "in.json", game="connect4", moves="443", info=info))
    page = board.page
    expect(page.locator("#details dd").last).to_have_text(info["note"])
    board.press("ArrowLeft")
    board.click_cell("g6")  # Anywhere in the column will do.
    expect(page.locator(".variation .current")).to_have_text("7")
    page.fill("#typed", "1 2")
    page.press("#typed", "Enter")
    expect(page.locator(".variation .current")).to_have_text("2")

    page.reload()
    expect(page.locator(".variation .current")).to_have_text("2")
    saved = board.download("#save-game", tmp_path / "out.json")
    assert trellis.load(saved).history == ("4", "4", "3")
    assert trellis.load(saved).to_dict()["info"] == info | {"trellis_variations": ["4 4 7 1 2"]}
    assert trellis.load(board.download("#save-position", tmp_path / "here.json")).history == tuple("44712")

    board.open_file(saved)
    page.click(".variation .step >> nth=1")
    page.click("#promote")
    assert board.main_line() == list("44712")
    board.press("Backspace")
    assert board.main_line() == list("447")
    page.click("#toast button")
    assert board.main_line() == list("44712")


def test_a_centerpede_start_is_edited_through_illegal_boards_saved_and_reopened(open_board, tmp_path):
    board = open_board("centerpede")
    page = board.page
    page.click("#edit")
    page.click("#editor-clear")
    board.edit("White: Queen", "h3")
    expect(page.locator("#status")).to_contain_text("needs a Queen")
    expect(page.locator("#editor-done")).to_be_disabled()
    board.edit("White: Tail", "h2")
    page.reload()
    board.edit("Black: Queen", "h13")
    board.edit("Black: Worker", "a1", "o8", "a1")
    page.select_option('[name="Turn: To move"]', "black")
    board.edited()
    page.click("#editor-done")
    expect(page.locator("#status b")).to_have_text("Black to move")

    saved = board.download("#save-game", tmp_path / "start.json")
    sides = {"white": {"queen": ["h3", "h2"]}, "black": {"queen": ["h13"], "workers": ["o8"]}}
    wanted = trellis.load({"game": "centerpede", "setup": {"to_move": "black", "actions_left": 1, **sides}})
    assert trellis.load(saved) == wanted
    page.click("#new")
    page.click("#games [name=cups]")
    expect(page.locator("#status b")).to_have_text("Plants to move")
    board.open_file(saved)
    page.click("#flip")
    board.enter(wanted, "o8-o7")


def test_an_owner_enters_another_creepers_garden(open_board):
    board = open_board("creepers")
    board.page.click("#edit")
    board.page.click("#editor-clear")
    board.edit("Garden: Bright's start", "c5")
    expect(board.page.locator("#status")).to_contain_text("starts from the edge or a wall")
    board.edit("Garden: Wall", "c4")
    board.edit("Garden: Ladder", "l12")
    board.page.click("#editor-done")
    board.page.click("#roll")
    expect(board.page.locator("#status b")).to_have_text("Bright to move")
    garden = ["." * 11 + "L", *["." * 12] * 7, "..#" + "." * 9, *["." * 12] * 3]
    assert board.document()["options"] == {"garden": garden, "starts": {"bright": "c5n", "dark": "g12s"}}


def test_analysis_shows_turns_arrows_a_preview_and_a_graph(open_board, tmp_path):
    board = open_board(write(tmp_path / "in.json", game="connect4", moves="4455"), analysing=True)
    page = board.page
    expect(page.locator("#value")).to_have_text("100%")
    expect(page.locator("#engine.searching")).to_have_count(0)
    expect(page.locator("#lines li > b").first).to_have_text("wins in 3")
    expect(page.locator("#layer-arrows .best circle").first).to_be_visible()
    wait_until(lambda: len(page.get_attribute("#graph polyline", "points").split()) == 5)
    before = page.inner_html("#layer-scene")
    page.hover("#lines li .step >> nth=2")
    expect(page.locator("#stage.previewing")).to_be_visible()
    assert page.inner_html("#layer-scene") != before
    page.click("#lines li .step >> nth=2")
    expect(page.locator("#status b")).to_have_text("Game over: won by x")


def test_a_review_marks_a_blunder_and_shows_the_better_turn(open_board, tmp_path):
    record = write(tmp_path / "in.json", game="connect4", moves="1212127")  # x could win at once, and now o can.
    board = open_board(record, time=2)
    page = board.page
    page.click("#review")
    expect(page.locator("#moves .step").last).to_have_text("7??")
    assert len(page.get_attribute("#graph polyline", "points").split()) == 8
    page.reload()
    expect(page.locator("#totals tr:has-text('At the end') td")).to_have_text(["At the end", "0.0%", "100.0%"])
    expect(page.locator(".comment").last).to_have_text("Blunder by x (-100.0). Better: 1")
    page.locator(".comment").last.click()
    expect(page.locator("#status b")).to_have_text("Game over: won by x")
    expect(page.locator("#report")).to_be_visible()
    page.click("#promote")
    expect(page.locator("#report")).to_be_hidden()  # It was about another line.


def test_a_run_of_chance_steps_names_its_kind_once(open_board, tmp_path):
    board = open_board(write(tmp_path / "in.json", game="cups", moves="p@a2 z@a1 p@b2 a1xa2 roll:tie roll:plant"))
    assert board.page.locator("#moves .chance").all_inner_texts() == ["roll:tie", "plant"]


def test_closing_the_tab_stops_its_search(open_board):
    board = open_board("centerpede", time=3600, analysing=True)
    expect(board.page.locator("#lines li")).to_have_count(3)
    assert len(board.server.searches) == 1
    board.page.close()
    wait_until(lambda: len(board.server.searches) == 0)


def test_the_engine_replies_gives_a_hint_and_takes_back(open_board):
    board = open_board("breakthrough")
    page = board.page
    page.click("#challenge")
    page.select_option("#own-side", "1")
    page.select_option("#level", "1")
    page.click("#begin")
    expect(page.locator("#status b")).to_have_text("Black to move")
    page.click("#hint")
    expect(page.locator("#effort")).to_contain_text("Hint: ")
    page.mouse.move(*board.center("[data-cell=a7]"))
    page.mouse.down()
    page.mouse.move(*board.center("[data-cell=a6]"))
    page.mouse.up()
    expect(page.locator("#moves .step")).to_have_count(3)
    assert board.main_line()[1] == "a7-a6"
    page.click("#undo")
    expect(page.locator("#moves .step")).to_have_count(1)


def test_a_tournament_is_browsed_from_its_folder_and_from_its_file(open_board, tmp_path):
    agents = ["--agent", "random", "--agent", "greedy"]
    assert run("tournament", "connect4", *agents, "--games", 18, "--workers", 1, "--out", tmp_path).returncode == 0
    records = [trellis.load(json.loads(line)) for line in (tmp_path / "games.jsonl").read_text().splitlines()]
    board = open_board(tmp_path)
    page = board.page
    page.click("#later")
    expect(page.locator("#listing tr").last).to_contain_text("greedy")
    page.click("#listing button:text-is('17')")
    wait_until(lambda: board.main_line() == list(records[16].history))
    board.open_file(tmp_path / "games.jsonl")
    page.click("#listing button:text-is('2')")
    wait_until(lambda: board.main_line() == list(records[1].history))


def test_a_plug_in_without_a_scene_is_played_from_a_list_of_steps(open_board, tmp_path):
    source = (ROOT / "examples/plugins/tictactoe.py").read_text()
    (tmp_path / "noughts.py").write_text(source.replace("def scene(", "def unused("))
    board = open_board(tmp_path / "noughts.py")
    end = board.play(trellis.load({"game": "tictactoe"}), ["a1", "b1", "a2", "b2", "a3"])
    assert board.page.text_content("#diagram") == str(end)
    assert board.status() == "Game over: won by x"
    expect(board.page.locator("#edit")).to_be_disabled()


def test_pasted_text_opens_or_says_why_not_and_the_replaced_game_is_kept(open_board, tmp_path):
    board = open_board(write(tmp_path / "in.json", game="connect4", moves="12"))
    page = board.page
    page.click("#open")
    page.fill("#pasted", '{"game": "cups", "moves": "p@a9"}')
    page.click("#load")
    expect(page.locator("#open-problem")).to_contain_text("pasted text: moves: step 1")
    assert "400" in board.faults.pop()  # Chromium logs every refusal.
    page.fill("#pasted", '{"game": "cups", "moves": "p@a2"}')
    page.click("#load")
    expect(page.locator("#status b")).to_have_text("Zombies to move")
    page.click("#open")
    page.click("#recent button")
    assert board.main_line() == ["1", "2"]
