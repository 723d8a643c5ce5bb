"""The board in real Chromium. Every test also fails on a console error or a request to another host."""

import json

import pytest

import trellis
from tests.support import ROOT, run
from tests.web.driver import PHONE, expect, wait_until, write
from trellis.rules.narration import turn_words

WHOLE_GAMES = {
    "centerpede": "g4-g5 g11-g10 f12+f13 j2+j3 g5-h6 h15+h14 xj2 f2-g3 xh15",
    "cups": "earn z@a1 p@b5 z@b1 p@a4 a1-a2 p@b2 a2-a3 earn b1xb2 roll:plant p@b3 a3xa4 "
    "roll:tie roll:zombie earn a4-a5",
    "creepers": "draw:turn draw:straight draw:turn draw:straight draw:straight draw:straight draw:straight "
    "draw:straight own draw:straight draw:lift f1n:l end draw:straight draw:turn mixed o@c2 c2-a4 g12s:lsr "
    "draw:turn draw:turn draw:straight draw:straight own draw:straight draw:pierce xa4 e1w:l",
}
NEW_LINES = """async () => {
    const { change, session } = await import("./core/session.js");
    const other = session.analysis.lines.find((line) => line.steps[0].token !== session.pointed.line.steps[0].token);
    const line = { ...other, values: [0.07], endsIn: null };
    change({ analysis: { ...session.analysis, lines: [line, { ...line }, { ...line }] } });
}"""


@pytest.mark.parametrize(("game", "screen"), [("centerpede", PHONE), ("cups", {}), ("creepers", {})])
def test_a_game_is_played_by_clicks_to_its_end(open_board, game, screen):
    board = open_board(game, **screen)
    end = board.play(trellis.load({"game": game}), WHOLE_GAMES[game].split())
    assert board.status().lower() in (f"{end.result} wins", f"{end.result} win")
    assert trellis.load(board.document()).history == end.history
    assert board.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_variations_survive_a_reload_and_a_saved_file(open_board, tmp_path):
    info = {"seed": 2**63 + 1, "note": "<img src=x onerror=alert(1)>"}
    board = open_board(write(tmp_path / "in.json", game="connect4", moves="443", info=info))
    page = board.page
    expect(page.locator("#details dd").last).to_have_text(info["note"])
    board.press("ArrowLeft")
    board.click_cell("g6")  # Anywhere in the column will do.
    expect(page.locator(".variation .current")).to_have_text("drop in column 7")
    page.fill("#typed", "1 2")
    page.press("#typed", "Enter")
    expect(page.locator(".variation .current")).to_have_text("drop in column 2")

    page.reload()
    expect(page.locator(".variation .current")).to_have_text("drop in column 2")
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
    board.drag("o8", "n8")
    board.drag("n8", "o8")
    page.click("#editor-done")
    expect(page.locator("#status b")).to_have_text("Black to move")

    saved = board.download("#save-game", tmp_path / "start.json")
    sides = {"white": {"queen": ["h3", "h2"]}, "black": {"queen": ["h13"], "workers": ["o8"]}}
    wanted = trellis.load({"game": "centerpede", "setup": {"to_move": "black", "actions_left": 1, **sides}})
    assert trellis.load(saved) == wanted
    board.drop("other.json", '{"game": "cups"}')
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
    expect(page.locator("#lines b").first).to_have_text("wins in 3")
    expect(page.locator("#engine.searching")).to_have_count(0)
    expect(page.locator("#layer-arrows .best circle").first).to_be_visible()
    expect(page.locator("#layer-arrows .worth.best")).to_have_text("100%")
    expect(page.locator("#reasons")).to_contain_text("force a win")
    wait_until(lambda: len(page.get_attribute("#graph polyline", "points").split()) == 5)
    before = page.inner_html("#layer-scene")
    reply = page.locator("#lines .step:not(.turn)").first
    reply.hover()
    expect(page.locator("#stage.previewing")).to_be_visible()
    assert page.inner_html("#layer-scene") != before
    page.evaluate(NEW_LINES)  # Under the pointer the other lines go on changing, and its own stays.
    expect(page.locator("#lines b:text-is('7%')")).to_have_count(2)
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#moves .step")).to_have_count(6)


def test_a_run_of_chance_steps_is_one_phrase(open_board, tmp_path):
    fight = trellis.load({"game": "cups", "moves": "p@a2 z@a1 p@b2 a1xa2"})
    board = open_board(write(tmp_path / "in.json", game="cups", moves=[*fight.history, "roll:tie"]))
    board.page.hover("[data-token='roll:tie']")
    for count in (1, 2):  # A double click is one tie, however slow it is.
        board.page.mouse.down(click_count=count)
        board.page.mouse.up(click_count=count)
        board.ready()
    board.enter(fight.play("roll:tie").play("roll:tie"), "roll:plant")
    expect(board.page.locator("#moves .chance")).to_have_text(
        [turn_words(fight, ["roll:tie", "roll:tie", "roll:plant"])]
    )


def test_closing_the_tab_stops_its_search(open_board):
    board = open_board("centerpede", time=3600, analysing=True)
    expect(board.page.locator("#lines li")).to_have_count(3)
    wait_until(lambda: len(board.server.searches) == 1)  # The estimates for the graph end by themselves.
    board.page.close()
    wait_until(lambda: len(board.server.searches) == 0)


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


def test_a_plug_in_without_a_scene_is_played_from_a_list_of_steps(open_board):
    board = open_board(ROOT / "examples/plugins/tictactoe.py")
    end = board.play(trellis.load({"game": "tictactoe"}), ["a1", "b1", "a2", "b2", "a3"])
    assert board.page.text_content("#diagram") == str(end)
    assert board.status() == "X wins"
    expect(board.page.locator("#edit")).to_be_disabled()


def test_pasted_text_opens_or_says_why_not_and_the_replaced_game_is_kept(open_board, tmp_path):
    board = open_board(write(tmp_path / "in.json", game="connect4", moves="12"))
    page = board.page
    page.click("#open")
    page.fill("#pasted", '{"game": "cups", "moves": "p@a9"}')
    page.click("#load")
    expect(page.locator("#open-problem")).to_contain_text("pasted text: moves: step 1")
    board.forgive("400")
    page.fill("#pasted", '{"game": "cups", "moves": "p@a2"}')
    page.click("#load")
    expect(page.locator("#status b")).to_have_text("Zombies to move")
    page.click("#open")
    board.do("#recent button")
    assert board.main_line() == ["1", "2"]


def test_a_turn_of_two_steps_is_clicked_and_the_board_is_edited(open_board):
    board = open_board("amazons")
    board.play(trellis.load({"game": "amazons"}), ["d1-d6", "g9"])
    assert board.status() == "Black to move"
    board.page.click("#edit")
    board.edit("Pieces: Arrow", "e5")
    board.edit("Pieces: Erase", "j7")
    board.page.click("#editor-done")
    board.page.locator("#editor").wait_for(state="hidden")
    board.ready()
    pieces = board.document()["setup"]["pieces"]
    assert (pieces["arrow"], pieces["black"]) == (["e5", "g9"], ["a7", "d10", "g10"])


def test_the_editor_keeps_typed_numbers_and_says_what_it_refuses(open_board):
    board = open_board("cups")
    page = board.page
    page.click("#edit")
    page.fill('[name="Stashes: Plants"]', "8")
    page.keyboard.press("Tab")
    page.keyboard.type("1")
    board.edited()
    page.keyboard.type("2")
    board.edit("Cups: Zombie", "a3")
    page.fill('[name="Rules: Columns"]', "60")
    page.click("#editor-done")
    expect(page.locator("#status")).to_contain_text("Columns: expected a whole number from 5 to 12")
    expect(page.locator("#editor-done")).to_be_disabled()
    board.forgive("400")
    page.fill('[name="Rules: Columns"]', "6")
    page.keyboard.press("Enter")
    board.do("#editor-done")
    expect(page.locator("#options")).to_contain_text("columns6")
    setup = board.document()["setup"]
    assert (setup["stash"], setup["grid"]) == ({"plants": 8, "zombies": 12}, ["..Z...", "......"])


FAILING = """
    def evaluate(self, state):
        return {"luck": 1 / 0}

    terms = {"luck": "none"}
"""


def test_the_page_says_what_fails_and_goes_on_when_the_server_is_back(open_board, serve, tmp_path, caplog):
    source = (ROOT / "examples/plugins/tictactoe.py").read_text().replace("class TicTacToe", "class Changing")
    (tmp_path / "first.py").write_text(source)
    board = open_board(tmp_path / "first.py", analysing=True)
    page = board.page
    board.enter(trellis.load({"game": "changing"}), "b2")
    wait_until(lambda: len(page.get_attribute("#graph polyline", "points").split()) == 2)
    board.server.stop()
    page.click("[data-token=a1]")
    expect(page.locator("#offline")).to_be_visible()

    (tmp_path / "second.py").write_text(source + FAILING)
    serve(tmp_path / "second.py", port=board.server.port)
    expect(page.locator("#toast")).to_contain_text("The rules of this game have changed")
    expect(page.locator("#reasons")).to_contain_text("in evaluate: ZeroDivisionError")
    assert (board.main_line(), board.status(), page.is_visible("#offline")) == (["b2", "a1"], "X to move", False)
    assert page.get_attribute("#graph polyline", "points") == ""  # Those values were of the old rules.
    assert "in evaluate: ZeroDivisionError" in caplog.text
    board.forgive("net::")


def test_a_declared_result_is_shown_and_holds_only_for_its_own_steps(open_board, tmp_path):
    info = {"score": 0.5, "result": "draw", "end": "adjudicated", "reason": "too long", "trellis_variations": ["4 3"]}
    board = open_board(write(tmp_path / "in.json", game="connect4", moves="44", info=info))
    assert board.page.inner_text("#status").split("\n") == ["The game is drawn", "Adjudicated: too long."]
    board.do(".variation .step")
    board.do("#promote")
    assert (board.status(), board.page.text_content("#details")) == ("X to move", "")
    recorded = {"moves": "4 4", "result": "draw", "score": 0.5, "end": "adjudicated", "reason": "too long"}
    assert board.document()["info"] == {"trellis_recorded": recorded, "trellis_variations": ["4 4"]}


def test_a_dropped_folder_is_opened_or_refused_in_sight(open_board, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "games.jsonl").write_text('{"game": "cups"}\n' * 2)
    board = open_board("connect4")
    page, devtools = board.page, board.page.context.new_cdp_session(board.page)

    def drop(folder):
        data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            devtools.send("Input.dispatchDragEvent", {"type": kind, "x": 640, "y": 400, "data": data})

    drop(tmp_path)
    expect(page.locator("#browse-title")).to_have_text(f"{tmp_path.name}/games.jsonl: 2 games")
    drop(tmp_path / "empty")
    expect(page.locator("#browse-dialog #toast")).to_contain_text("The folder empty holds no games.jsonl")
