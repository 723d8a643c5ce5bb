"""Everything fits the screen, from 320 pixels up, and can be reached by touch and by keyboard."""

import time

from tests.support import ROOT
from tests.web.driver import PHONE, expect, write

SCREENS = [(320, 568), (568, 320), (740, 360), (720, 790), (900, 700), (1440, 900)]
# What is wrong with the layout. Parts `inSight` must be whole on the screen at first; the `reachable` after scrolling.
FLAWS = """([inSight, reachable]) => {
    const all = (selector) => [...document.querySelectorAll(selector)].filter((part) => part.checkVisibility());
    const named = (part) => part.id || part.name || part.textContent;
    const flaws = document.documentElement.scrollWidth > innerWidth ? ["too wide"] : [];
    const check = (part) => {
        const { left, right, top, bottom } = part.getBoundingClientRect();
        const topmost = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
        if (Math.min(left, top, innerWidth - right, innerHeight - bottom) < -1) flaws.push(`cut: ${named(part)}`);
        else if (!part.contains(topmost)) flaws.push(`covered: ${named(part)}`);
    };
    scrollTo(0, 0);
    if (!all(inSight).length || !all(reachable).length) flaws.push("nothing to check");
    all(inSight).forEach(check);
    for (const part of all(reachable)) part.scrollIntoView({ block: "nearest" }), check(part);
    return [...flaws, ...all("dialog").filter((dialog) => dialog.scrollWidth > dialog.clientWidth).map(named)];
}"""
CONTROLS = ":is(button, input, select, textarea):enabled"


def check_every_screen(page, in_sight, reachable):
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(FLAWS, [in_sight, reachable]) == [], (width, height)


def test_the_board_its_buttons_the_editor_and_the_dialogs_fit_every_screen(open_board):
    board = open_board(ROOT / "examples/cups-fight.json")
    page = board.page
    check_every_screen(page, "#board, #actions button, #undo, nav button", f"main {CONTROLS}")
    page.click("#rules")
    expect(page.locator("#goal")).to_be_visible()
    check_every_screen(page, "dialog footer button", f"dialog {CONTROLS}")
    page.keyboard.press("Escape")
    board.drop("start.json", '{"game": "centerpede"}')
    expect(page.locator("#game-name")).to_have_text("Centerpede")
    board.ready()
    check_every_screen(page, "#board, #status, #undo", f"main {CONTROLS}")
    page.click("#edit")
    board.edited()
    check_every_screen(page, "#board, #editor-done", f"#editor {CONTROLS}")


def test_a_finger_drags_a_piece_taps_the_board_back_into_sight_and_makes_one_step_by_a_double_tap(open_board):
    board = open_board("breakthrough", **PHONE)
    page, devtools = board.page, board.page.context.new_cdp_session(board.page)
    (x, start), (_, end) = (board.center(f"[data-cell={cell}]") for cell in ("c2", "c3"))
    for kind, y in [("touchStart", start), ("touchMove", (start + end) / 2), ("touchMove", end), ("touchEnd", None)]:
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}] if y else []})
    expect(page.locator("#status b")).to_have_text("Black to move")
    assert board.main_line() == ["c2-c3"]
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    assert page.locator("#board").bounding_box()["y"] < 0
    page.tap("#moves .step")
    assert page.locator("#board").bounding_box()["y"] >= 0

    board.drop("fight.json", (ROOT / "examples/cups-fight.json").read_text())
    (x, y), now = board.center("[data-token='roll:tie']"), time.time()
    for count, kind in enumerate(["touchStart", "touchEnd"] * 2):
        points = [{"x": x, "y": y}] * (kind == "touchStart")
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": now + count / 20})
        if count == 1:
            expect(page.locator("#moves .current")).to_have_attribute("title", "roll:tie")
            board.ready()
    assert board.document()["moves"].count("roll:tie") == 1


def test_the_keyboard_reaches_every_control_the_board_the_lines_and_the_comments(open_board, tmp_path):
    board = open_board(write(tmp_path / "in.json", game="connect4", moves="1212127"), analysing=True)
    page, keys = board.page, board.page.keyboard
    page.press("#review", "Enter")
    page.select_option("#review-effort", "quick")
    expect(page.locator("#review-again")).to_have_text("Review again")
    keys.press("Escape")
    expect(page.locator("#engine:not(.searching) #lines button")).to_have_count(3)
    page.evaluate("addEventListener('focusin', ({ target }) => target.classList.add('reached'))")
    wanted = page.locator(f"{CONTROLS}:visible, #board")
    page.focus("#new")
    for _ in range(wanted.count()):
        keys.press("Tab")
    assert (
        wanted.evaluate_all("(parts) => parts.filter((part) => !part.matches('.reached')).map((part) => part.id)") == []
    )

    page.locator("#lines button").first.press("Enter")
    expect(page.locator("#status b")).to_have_text("O wins")
    page.locator(".comment").last.press("Enter")
    expect(page.locator("#status b")).to_have_text("X wins")
    board.press("Home")
    for key in ("b", "ArrowRight", "ArrowRight", "Enter"):
        board.press(key)
    assert board.tokens("#moves .current") == ["6"]
