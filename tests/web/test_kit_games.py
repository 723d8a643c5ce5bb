"""Games of the kit on the web board, with real clicks."""

import trellis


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
