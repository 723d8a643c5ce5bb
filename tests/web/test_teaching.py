"""What a newcomer meets on the board, in real Chromium: the gallery, the rules, a match, the review and puzzles."""

import json
import re

import trellis
from tests.web.driver import expect, write


def test_a_game_is_picked_from_the_gallery_with_options_and_its_rules_and_a_link_holds_it(open_board):
    board = open_board("connect4")
    page = board.page
    page.click("#new")
    expect(page.locator("#games [name=connect4] b")).to_have_text("Connect Four")
    page.dblclick("#games [name=cups]")
    page.wait_for_function("() => document.querySelector('#picked img').naturalWidth > 0")
    page.fill("#new-options [name=columns]", "99")
    page.click("#start")
    expect(page.locator("#new-problem")).to_contain_text("Columns: expected a whole number from 5 to 12")
    board.forgive("400")
    page.fill("#new-options [name=columns]", "6")
    page.select_option("#new-options [name=goal]", "reach_end")
    page.click("#start-rules")
    expect(page.locator("#goal")).to_contain_text("The zombies must bring a cup to the last column.")
    expect(page.locator("#guide .legend").first).to_contain_text("Zombie")
    expect(page.locator("#guide figure:has-text('Fight') svg")).to_be_visible()
    page.keyboard.press("Escape")

    board.click_cell("a1")
    expect(page.locator("#status .problem")).to_contain_text(
        "A plant goes in column 1 only when no other square is open"
    )
    wanted = board.play(trellis.load({"game": "cups", "options": {"columns": 6, "goal": "reach_end"}}), ["p@a2"])
    page.click("#save")
    expect(page.locator("#save-dialog")).to_be_visible()
    link = page.input_value("#link")
    board.drop("other.json", '{"game": "connect4"}')
    expect(page.locator("#game-name")).to_have_text("Connect Four")
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator("#status b")).to_have_text("Zombies to move")
    assert trellis.load(board.document()).to_dict() == wanted.to_dict()


def test_a_match_has_a_tutor_a_hint_a_winning_line_and_a_rematch(open_board, tmp_path):
    board = open_board(write(tmp_path / "in.json", game="connect4", moves="17171"))
    page = board.page
    page.click("#threat")
    expect(page.locator("#coach")).to_contain_text("X threatens to win")
    expect(page.locator("#layer-arrows .threat circle").first).to_be_visible()
    page.click("#challenge")
    page.select_option("#level", "4")
    board.do("#begin")
    assert (board.status(), page.text_content("#match-title")) == ("Your move", "You play o. Level 4 · Club")
    board.click_cell("d1")
    expect(page.locator("#coach")).to_contain_text("lets x win at once")
    board.do("#take-back")
    assert board.main_line() == list("17171")
    page.check("#analysing")
    page.click("#hint")
    expect(page.locator("#coach h2")).to_have_text("Hint: drop in column 1.")
    page.uncheck("#analysing")

    held = []
    page.route("**/api/reply", lambda route: held.append(route), times=1)
    board.click_cell("d1")
    page.click("#play-on")
    expect(page.locator("#status b")).to_have_text("X is thinking…")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(page.locator("#status b")).to_have_text("You lose. X wins")
    expect(page.locator("#last-reply")).to_contain_text("X: drop in column 1")
    assert page.locator("#layer-scene [stroke='#0e9f6e']").count() == 4
    board.do("#rematch")
    assert (board.status(), board.main_line()) == ("Your move", [])
    assert page.text_content("#match-title") == "You play x. Level 4 · Club"


def test_play_on_a_finished_game_begins_anew_and_its_rolls_stay_in_that_game(open_board, tmp_path):
    moves = "earn z@a1 p@b5 z@b1 p@a4 a1-a2 p@b2 a2-a3 earn b1xb2 roll:plant p@b3 a3xa4 roll:zombie earn a4-a5"
    board = open_board(write(tmp_path / "in.json", game="cups", moves=moves))
    board.page.click("#challenge")
    board.do("#begin")
    assert (board.status(), board.main_line(), board.page.is_checked("#auto-roll")) == ("Your move", [], True)
    board.drop("other.json", '{"game": "creepers"}')
    expect(board.page.locator("#game-name")).to_have_text("Creepers")
    assert (board.page.is_visible("#auto-roll"), board.page.is_checked("#auto-roll")) == (True, False)


def test_three_play_and_the_engine_takes_two_seats(open_board, tmp_path):
    board = open_board(write(tmp_path / "in.json", game="yavalath", options={"players": 3}))
    page = board.page
    page.click("#challenge")
    page.uncheck("#own-sides [value='0']")
    page.check("#own-sides [value='2']")
    page.click("#begin")
    expect(page.locator("#status b")).to_have_text("Your move")
    assert len(board.main_line()) == 2
    page.check("#analysing")
    expect(page.locator("#bar div")).to_have_count(3)
    expect(page.locator("#graph polyline[class]")).to_have_count(3)


def test_a_review_opens_on_the_costliest_mistake_and_sets_it_as_a_lesson(open_board, tmp_path):
    board = open_board(write(tmp_path / "in.json", game="connect4", moves="1212127"))  # x could win, and now o can.
    page = board.page
    page.click("#review")
    page.select_option("#review-effort", "quick")
    expect(page.locator("#review-again")).to_have_text("Review again")
    worst = page.locator("#mistakes article").first
    expect(worst.locator("h3")).to_have_text("Turn 7: Blunder by x (-100.0). Better: drop in column 1.")
    expect(worst.locator(".sides button")).to_have_text(
        [_ending("PlayedDrop in column 7."), _ending("BetterDrop in column 1.")]
    )
    expect(page.locator("#totals tr:has-text('At the end') td")).to_have_text(["At the end", "0.0%", "100.0%"])
    expect(page.locator("#explanation")).to_contain_text("Every run gives the same figures")

    page.click('#lessons button:has-text("x\'s")')
    while "In the game: drop in column 7" not in page.text_content("#coach"):
        board.do("#next")
    assert page.is_hidden("#moves")
    board.click_cell("c1")
    expect(page.locator("#coach h2")).to_have_text("That is not it")
    assert "column 1" not in page.text_content("#coach")
    board.do("#retry")
    board.click_cell("a6")
    expect(page.locator("#coach h2")).to_have_text("Right!")
    board.do("#next")
    board.reload()
    assert board.document()["info"] == {"trellis_variations": ["1 2 1 2 1 2 1"]}
    expect(page.locator("#moves .turn .step").last).to_have_text("drop in column 7 ??")
    board.do("#promote")
    assert page.text_content("#review") == "Review the game"  # That review was about another line.


def _ending(text):
    return re.compile(f"{text}$")


def test_a_file_of_puzzles_is_solved_one_after_another(open_board, tmp_path):
    lines = [{"game": "connect4", "moves": "121212", "info": {"solution": ["1"]}}]
    lines.append({"game": "connect4", "moves": "1212127", "info": {"solution": ["2"]}})
    (tmp_path / "puzzles.jsonl").write_text("\n".join(map(json.dumps, lines)))
    board = open_board(tmp_path / "puzzles.jsonl", analysing=True)
    page = board.page
    page.click("#browse-dialog [data-close]")
    expect(page.locator("#coach h2")).to_have_text("Puzzle: x to move")
    assert (page.text_content("#details"), page.inner_html("#layer-arrows"), page.is_hidden("#engine")) == (
        "",
        "",
        True,
    )
    board.click_cell("d1")
    expect(page.locator("#coach h2")).to_have_text("That is not it")
    board.press("Backspace")
    board.click_cell("a6")
    expect(page.locator("#coach h2")).to_have_text("Right!")
    page.click("#next")
    expect(page.locator("#coach h2")).to_have_text("Puzzle: o to move")
    page.click("#reveal")
    expect(page.locator("#coach h2")).to_have_text("The solution: drop in column 2")
    board.do("#leave-exercise")
    assert board.main_line() == list("12121272")
