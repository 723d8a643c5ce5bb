"""No action of the page drops a game, a variation, an edit or `info` without asking or leaving a way back."""

import json
import random
from collections import Counter
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import trellis
from tests.support import ROOT
from tests.web.driver import PEEK, Board, expect, write
from trellis.web.view import position_view

PLAYERS = {"x": "Ann", "o": "Bo"}
SHOWN = """async (drawing) => {
    const steps = (selector) => [...document.querySelectorAll(selector)].flatMap((step) => step.title.split(" "));
    const { patch, shape } = await import("./core/dom.js");
    const anew = document.querySelector("#layer-scene").cloneNode();
    patch(anew, shape(JSON.parse(drawing)));
    const board = anew.isEqualNode(document.querySelector("#layer-scene"));
    return [board, steps("#moves .current"), steps("#moves .turn .step"), steps("#moves .step")];
}"""


def positions_in(document):
    """Each position of a saved game but its start, as the steps that lead there."""
    lines = [document["moves"], *map(str.split, document.get("info", {}).get("trellis_variations", []))]
    return {tuple(line[: length + 1]) for line in lines for length in range(len(line))}


def test_random_clicks_keep_the_board_the_list_and_the_file_in_step_and_lose_nothing(open_board, tmp_path):
    info = {"players": PLAYERS, "trellis_variations": ["1 2 2 1"]}
    board = open_board(write(tmp_path / "in.json", game="connect4", moves="1231", info=info))
    actions = [*["click", "undo", "promote"] * 7, *["back", "restore"] * 4, *["reload"] * 2]
    rng = random.Random(3)
    rng.shuffle(actions)
    board.do(".variation .step >> nth=-1")
    cursor, saved = tuple("1221"), board.document()
    ever = positions_in(saved)
    runs = []  # For each run of undos, where it began and where it ended
    done = Counter()
    for action in actions:
        before = saved
        if action == "click":
            cursor += (rng.choice("123"),)
            board.click_cell(f"{'abc'[int(cursor[-1]) - 1]}6")
        elif action == "back" and cursor:
            cursor = cursor[:-1]
            board.press("ArrowLeft")
        elif action == "undo" and cursor:
            began = runs.pop()[0] if runs and runs[-1][1] == cursor else cursor
            cursor = cursor[:-1]
            runs.append((began, cursor))
            board.press("Backspace")
        elif action == "restore" and runs:
            cursor = runs.pop()[0]
            board.press("Control+y")
        elif action == "promote" and board.page.is_visible("#promote"):
            board.do("#promote")
        elif action == "reload":
            board.reload()
        else:
            continue
        board.ready()
        done[action] += 1
        saved = board.document()
        drawing = position_view(trellis.load({"game": "connect4", "moves": cursor}))["scene"]["shape"]
        is_drawn, current, main_line, listed = board.page.evaluate(SHOWN, json.dumps(drawing))
        assert (is_drawn, current, main_line) == (True, list(cursor[-1:]), saved["moves"])
        assert Counter(listed) == Counter(steps[-1] for steps in positions_in(saved))
        assert not cursor or cursor in positions_in(saved)
        assert action == "undo" or positions_in(before) <= positions_in(saved)
        assert action not in ("back", "reload") or before == saved
        ever |= positions_in(saved)
    assert done.keys() == set(actions)
    for _ in runs:
        board.do("#restore")
    assert board.page.is_disabled("#restore")
    saved = board.document()
    assert (positions_in(saved), saved["info"]["players"]) == (ever, PLAYERS)


def test_random_clicks_undos_reloads_and_edits_keep_a_game_of_chance_in_step(open_board, tmp_path):
    """The link tells where the cursor is. The board must look as one drawn afresh from it."""
    info = {"trellis_variations": ["p@a2 z@b1"]}
    board = open_board(write(tmp_path / "in.json", game="cups", moves="p@a2 z@a1 p@b2 a1xa2", info=info))
    page, rng = board.page, random.Random(4)
    actions = [*["step"] * 14, *["stray", "Backspace", "ArrowLeft"] * 3, *["Control+y", "reload", "use", "cancel"] * 2]
    rng.shuffle(actions)
    here, seen = trellis.load(board.document()), set()
    for action in actions:
        cell = rng.choice("ab") + rng.choice("234")
        if action == "step" and not here.result:
            board.enter(here, rng.choice(here.moves()))
        elif action == "stray":
            board.click_cell(cell)
        elif action == "reload":
            board.reload()
        elif action in ("use", "cancel"):
            page.click("#edit")
            board.edit(rng.choice(["Cups: Plant", "Cups: Erase"]), cell)
            page.click("#editor-done" if action == "use" else "#editor-cancel")
        elif action != "step":
            board.press(action)
            if page.is_visible("#editor"):
                page.click("#editor-done")
        page.locator("#editor").wait_for(state="hidden")
        board.ready()
        link, text = page.evaluate(PEEK, ["save", "#link, #saved", "value"])
        saved, linked = json.loads(text), dict(parse_qsl(urlsplit(link).fragment))
        here = trellis.load(linked | {"setup": json.loads(linked.get("setup", "null"))})
        is_drawn, current, main_line, listed = page.evaluate(SHOWN, json.dumps(position_view(here)["scene"]["shape"]))
        assert (is_drawn, main_line, saved.get("setup")) == (True, saved["moves"], here.to_dict().get("setup"))
        assert Counter(listed) == Counter(steps[-1] for steps in positions_in(saved))
        assert (here.history in positions_in(saved) and here.history[-1] in current) if here.history else not current
        seen |= {"chance" * bool(here.chances()), *saved, *saved.get("info", ())}
    assert {"chance", "setup", "trellis_variations"} <= seen


def test_a_run_of_undos_is_restored_at_once_even_after_a_reload(open_board):
    board = open_board(ROOT / "examples/creepers.json")
    whole = board.document()
    board.do("#moves .turn >> nth=2 >> .step >> nth=1")
    for button in ("#undo", "#undo", "#toast button"):
        board.do(button)
    assert board.document() == whole
    board.do("#undo")
    board.reload()
    assert len(board.main_line()) < len(whole["moves"])
    board.do("#restore")
    assert board.document() == whole


def test_the_line_that_a_match_follows_is_the_game_and_new_leaves_a_way_back(open_board, tmp_path):
    board = open_board(write(tmp_path / "in.json", game="connect4", moves="12121277"))
    page = board.page
    page.click("#challenge")
    board.do("#begin")
    board.do("#moves .step >> nth=5")
    board.click_cell("a6")
    expect(page.locator("#status b")).to_have_text("You win")
    saved = board.document()
    assert (trellis.load(saved).result, saved["info"]) == ("x", {"trellis_variations": ["1 2 1 2 1 2 7 7"]})

    board.press("ArrowLeft")
    page.click("#new")
    page.click("#games [name=cups]")
    page.click("#start")
    expect(page.locator("#toast")).to_contain_text("The match is kept under Open.")
    board.do("#toast button")
    assert page.is_visible("#match")
    assert board.document() == saved


def test_edits_gardens_and_info_outlast_the_editor(open_board, tmp_path):
    info = {"owner": "Ann", "seed": 2**63 + 1}
    board = open_board("creepers")
    page = board.page

    def use_garden_with_wall(cell):
        page.click("#edit")
        board.edit("Garden: Wall", cell)
        page.click("#editor-done")
        expect(page.locator("#editor")).to_be_hidden()
        return board.document()

    first, second = use_garden_with_wall("a5"), use_garden_with_wall("a7")
    assert first != second
    assert board.earlier_games() == ["Creepers | edited position · own garden | 0 steps"]
    board.reopen("own garden")
    assert board.document() == first

    board.open_file(write(tmp_path / "in.json", game="connect4", info=info))
    page.click("#edit")
    board.edited()
    tools = page.locator("#editor .tool").evaluate_all("(tools) => tools.map((tool) => tool.name)")
    board.edit(tools[0], "a1")
    board.edit(tools[1], "b1")
    page.click("#editor-undo")
    page.click("#editor-cancel")
    expect(page.locator("#toast")).to_contain_text("The edits were set aside.")
    board.reload()
    for button in ("#restore", "#editor-redo", "#editor-done"):
        page.click(button)
    expect(page.locator("#editor")).to_be_hidden()
    saved = board.document()
    assert (trellis.load(saved), saved["info"]) == (trellis.load({"game": "connect4", "moves": "12"}), info)


def test_work_on_a_listed_game_outlasts_other_games_and_other_lists(open_board, tmp_path):
    records = [{"game": "connect4", "moves": f"{n % 7 + 1}4", "info": {"players": PLAYERS, "n": n}} for n in range(9)]
    (tmp_path / "games.jsonl").write_text("\n".join(map(json.dumps, records)))
    board = open_board(tmp_path)
    page = board.page

    def pick(number):
        if not page.is_visible("#browse-dialog"):
            page.click("#browse")
        page.click(f"#listing button:text-is('{number}')")
        expect(page.locator("#details dd").last).to_have_text(str(number - 1))
        board.ready()

    pick(2)
    page.click("#review")
    expect(page.locator("#review-again")).to_have_text("Review again")
    page.keyboard.press("Escape")
    expect(page.locator("#review-dialog")).to_be_hidden()
    board.press("ArrowLeft")
    board.click_cell("g6")
    board.ready()
    for number in range(3, 10):
        pick(number)
    *looked_at, worked = board.earlier_games()
    assert (
        worked == f"Connect Four: Ann – Bo | game 2 of {tmp_path.name}/games.jsonl | 2 steps · 1 variation · reviewed"
    )
    assert len(looked_at) == 5

    board.drop("other.jsonl", '{"game": "cups"}\n' * 2)
    expect(page.locator("#browse-title")).to_have_text("other.jsonl: 2 games")
    page.select_option("#lists", "named")
    expect(page.locator("#browse-title")).to_contain_text("games.jsonl: 9 games")
    pick(2)
    assert page.text_content("#review") == "Open the review"
    assert board.document()["info"]["trellis_variations"] == ["2 7"]
    board.do("#toast button")
    assert board.document()["info"] == records[1]["info"]


def test_a_bad_variation_is_named_and_neither_a_second_tab_nor_a_full_storage_loses_work(open_board, tmp_path):
    info = {"players": PLAYERS, "trellis_variations": ["4 3 3", "4 5 9"]}
    board = open_board(write(tmp_path / "in.json", game="connect4", moves="44", info=info))
    page = board.page
    expect(page.locator("#warnings")).to_contain_text("Variation 2 is not shown")
    assert (board.tokens(".variation .step"), board.document()["info"]) == (["3", "3"], info)

    other = Board(page.context.new_page(), board.server, analysing=True)
    for tab, cells in (other, ["a6", "b6"]), (board, ["g6"]):
        tab.page.bring_to_front()
        for cell in cells:
            tab.click_cell(cell)
            tab.ready()
    other.leave()
    board.reload()
    assert board.main_line() == list("447")
    assert board.earlier_games() == ["Connect Four: Ann – Bo | in.json | 4 steps · 1 variation"]

    page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') } }")
    board.click_cell("g6")
    expect(page.locator("#toast")).to_contain_text("The browser cannot store this game")
    board.reopen("4 steps · 1 variation")
    asked = []

    def keep_the_game_but_leave(dialog):
        asked.append(dialog.type)
        dialog.accept() if dialog.type == "beforeunload" else dialog.dismiss()

    page.on("dialog", keep_the_game_but_leave)
    page.click("#open")
    board.do("#recent .remove")
    board.do("#recent .reopen")
    assert board.main_line() == list("4477")
    page.reload()
    page.remove_listener("dialog", keep_the_game_but_leave)
    assert asked == ["confirm", "beforeunload"]


def test_all_that_release_29cb29f_kept_in_the_browser_opens(open_board):
    """The sample is that release's storage after a review, a bad variation, a failed Restore, edits and a match."""
    sample = Path(__file__).with_name("released_storage.json").read_text()
    fill = f"for (const [area, items] of Object.entries({sample})) Object.assign(window[area], items)"
    board = open_board(script=f"if (!localStorage.length) {fill}", analysing=True)
    page = board.page
    board.reload()
    expect(page.locator("#match-title")).to_have_text("You play plants. Level 3 · Casual")
    assert board.document() == {"format": 1, "game": "cups", "options": {"columns": 6}, "moves": ["p@a2", "z@a1"]}
    assert board.earlier_games() == [
        "Centerpede | 1 step · unfinished edits",
        "Connect Four | 2 steps",
        "Connect Four: A – B | 2 steps",
        "Connect Four: Ann – Bo | 7 steps · 1 variation · reviewed",
    ]

    board.reopen("Ann")
    assert board.tokens(".variation .current") == ["1"]
    assert page.locator(".comment").last.text_content() == "Blunder by x (-100.0). Better: 1"
    page.click("#review")
    expect(page.locator("#mistakes .better").first).to_contain_text("Drop in column 4")
    expect(page.locator("#totals")).to_contain_text("-159.1")
    page.click("#review-dialog [data-close]")
    assert len(page.get_attribute("#graph polyline", "points").split()) == 8
    assert board.document()["info"] == {"players": PLAYERS, "seed": 2**63 + 1, "trellis_variations": ["1 2 1 2 1 2 1"]}
    board.reopen("A – B")
    assert board.document()["info"] == {"players": {"x": "A", "o": "B"}, "trellis_variations": ["4 3 3", "4 5 9"]}
    page.click("#open")
    board.do("#recent .reopen >> nth=-1")
    assert (board.main_line(), board.status()) == (["1", "2"], "X to move")
    board.reopen("Centerpede")
    page.click("#editor-done")
    expect(page.locator("#editor")).to_be_hidden()
    assert "a1" in board.document()["setup"]["black"]["workers"]
