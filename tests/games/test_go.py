"""The rules of Go that random games seldom meet."""

import pytest

import trellis

KO = "b1 c1 a2 d2 b3 c3 j9 b2 c2"  # Black has just taken b2.


def go(moves="", options=None, **pieces):
    return trellis.load({"game": "go", "options": options or {}, "setup": {"pieces": pieces}, "moves": moves})


def stones(position):
    rows = str(position).splitlines()[:9]
    return {
        f"{letter}{row[0]}": sign
        for row in map(str.split, rows)
        for letter, sign in zip("abcdefghj", row[1:], strict=True)
        if sign != "."
    }


def test_there_is_no_column_i():
    assert {token[0] for token in go().moves() if token != "pass"} == set("abcdefghj")
    assert len(moves := go(options={"size": 19}).moves()) == 362
    assert {"a1", "h19", "j1", "t19"} <= set(moves)


def test_one_stone_captures_several_groups():
    position = go("b1", black="a2 c2 d2 e1", white="a1 c1 d1 b2")
    assert stones(position) == dict.fromkeys(["a2", "c2", "d2", "e1", "b1"], "B") | {"b2": "w"}


@pytest.mark.parametrize("pieces", [{"white": "a2 b1"}, {"black": "b1", "white": "a2 b2 c1"}])
def test_suicide_is_illegal(pieces):
    with pytest.raises(trellis.PositionError, match="without a liberty"):
        go("a1", **pieces)


def test_a_ko_may_be_taken_back_only_after_a_threat():
    assert "b2" not in go(KO).moves()
    with pytest.raises(trellis.PositionError, match="'b2' is illegal: a ko may not be taken back at once"):
        go(KO).play("b2")
    assert "c2" not in stones(go(f"{KO} j1 j2 b2"))


def test_a_stone_that_captured_two_may_be_taken_at_once():
    assert stones(go("c1 b1", black="a2 b2", white="a1 b1 c2 d1")).keys() == {"a2", "b2", "b1", "c2", "d1"}


def test_an_arrangement_may_not_come_back_even_with_the_other_player_to_move():
    """Black gives two stones to take one, which would leave the board as it was before its first move."""
    position = go("a1 c1", black="b1 c2 d1", white="a2 b2")
    assert stones(position).keys() == {"c1", "c2", "d1", "a2", "b2"}
    assert "b1" not in position.moves()
    assert "b1" in position.play("j9").play("j8").moves()


def test_only_two_passes_in_a_row_end_the_game():
    assert go("pass e5 pass").result is None
    assert go("e5 pass pass").result == "black"


def wall(letter):
    return [f"{letter}{row}" for row in range(1, 10)]


@pytest.mark.parametrize(
    ("pieces", "scores", "result"),
    [
        ({}, (0, 7.5), "white"),
        ({"black": wall("e"), "white": wall("f")}, (45, 43.5), "black"),
        ({"black": wall("d"), "white": wall("f")}, (36, 43.5), "white"),
        ({"black": wall("e"), "white": [*wall("f"), "a1"]}, (9, 44.5), "white"),
        ({"black": [*wall("e")[1:], "d1"], "white": [*wall("f"), "e1"]}, (44, 44.5), "white"),
    ],
)
def test_the_board_is_counted_as_it_stands(pieces, scores, result):
    end = go("pass pass", **pieces)
    assert (tuple(end.scores.values()), end.result) == (scores, result)


def test_a_whole_komi_allows_a_draw(monkeypatch):
    monkeypatch.setenv("TRELLIS_INTERPRET", "1")
    assert go("pass pass", {"komi": 9}, black=wall("e"), white=wall("f")).result == "draw"
