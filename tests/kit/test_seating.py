"""One to six players, teams, elimination and points, compiled and interpreted."""

import pytest

import trellis
from tests.kit.support import rules_from, sample
from tests.support import ROOT
from trellis.plugins import check, register
from trellis.rules.position import full_document, unwrap


def example(name, moves="", **options):
    return trellis.load({"game": register(ROOT / f"examples/kit/{name}.py"), "options": options, "moves": moves})


def returns_both_ways(position):
    rules, state = unwrap(position)
    assert rules.interpreted.returns_of(state) == rules.core.returns_of(state)
    setup = rules.write_setup(state)
    assert trellis.load(full_document(position) | {"setup": setup, "moves": []}).returns == position.returns
    return position.result, list(position.returns.values())


def test_a_team_wins_together():
    position = example("partners", "a1 a5 b1 b5 c1 c5 d1")
    assert position.teams == {"north-south": ("north", "south"), "east-west": ("east", "west")}
    assert returns_both_ways(position) == ("north-south", [0.5, 0, 0.5, 0])
    assert check(example("partners"), games=2).failure is None


def test_scores_are_the_returns_of_a_game_for_points():
    position = example("harvest", "roll:1 a1 roll:1 b1 roll:1 d1 roll:1 c1 roll:1")
    assert returns_both_ways(position) == ("green", [1 + 3 + 1 + 5])
    assert check(example("harvest"), games=2).failure is None


UNEVEN = """
players = ("ann", "bo", "cy", "di")
teams = {"pack": ("di", "ann", "cy"), "bo": ("bo",)}

def scores(self, board):
    return (1, len(board.of(1)), 1, 1)
"""
ENDINGS = """
if move.to.name == "a1":
    board.win()
elif move.to.name == "b1":
    board.lose()
elif move.to.name == "c1":
    board.draw()
elif move.to.name == "d1":
    board.end()
elif move.to.row == 2:
    board.eliminate()
"""


def test_teams_of_unlike_sizes_share_the_win_as_sides(tmp_path):
    game = rules_from(sample(ENDINGS, UNEVEN), tmp_path).name
    pack, bo, drawn = ("pack", [1 / 3, 0, 1 / 3, 1 / 3]), ("bo", [0, 1, 0, 0]), ("draw", [1 / 6, 1 / 2, 1 / 6, 1 / 6])
    for moves, expected in {
        "a1": pack,
        "b1": bo,
        "c1": drawn,
        "d1": pack,
        "a3 d1": drawn,
        "a3 a2": pack,
        "a2 a3 b2 c2": bo,
        "a2 a3 a1": pack,
    }.items():
        assert returns_both_ways(trellis.load({"game": game, "moves": moves})) == expected, moves
    assert trellis.load({"game": game, "moves": "a2 a3 b3 c3"}).to_move == "bo"
    with pytest.raises(trellis.PositionError, match=r"setup\.eliminated: the player to move"):
        trellis.load({"game": game, "setup": {"eliminated": ["ann"]}})


def test_one_player_wins_loses_or_draws(tmp_path):
    game = rules_from(sample(ENDINGS, 'players = ("ann",)\nscores = lambda self, board: (0,)'), tmp_path).name
    for moves, expected in {
        "a1": ("ann", [1]),
        "b1": ("loss", [0]),
        "c1": ("draw", [0.5]),
        "a2": ("loss", [0]),
    }.items():
        assert returns_both_ways(trellis.load({"game": game, "moves": moves})) == expected


def test_the_eliminated_have_no_share_in_a_draw():
    first = trellis.load({"game": "yavalath", "options": {"players": 3}})
    cells = [cell for cell in first.moves() if cell != "a1"]
    setup = {"to_move": "black", "eliminated": ["white"], "pieces": {"white": cells}}
    position = trellis.load(first.to_dict() | {"setup": setup, "moves": "a1"})
    assert returns_both_ways(position) == ("draw", [0, 0.5, 0.5])


def test_only_the_declared_numbers_can_play():
    with pytest.raises(trellis.PositionError, match=r"options\.players: expected 2 or 4, not 3"):
        trellis.load({"game": "quoridor", "options": {"players": 3}})


@pytest.mark.parametrize(
    ("members", "after", "message"),
    [
        ('players = option(3, "how many")', "", r"write players = seats\("),
        ('players = seats("ann", "bo", counts=(2, 3))', "", "a name for each player"),
        ('players = ("a", "b", "c")\nteams = {"ab": ("a", "b")}', "", "name each player once"),
        ('players = ("a", "b", "c")\nteams = {"a": ("a", "b"), "c": ("c",)}', "", "a team cannot be called 'a'"),
        ('players = ("a", "b", "c")\nteams = [("a", "b"), ("c",)]', "", "`teams` must be a dict"),
        ("for_points = True", "", "needs the method scores"),
        ("", "board.end()", "must return a number for each player"),
    ],
)
def test_a_wrong_declaration_is_explained(members, after, message, tmp_path):
    with pytest.raises(trellis.PositionError, match=message):
        trellis.perft(trellis.load({"game": rules_from(sample(after, members), tmp_path).name}), 2)
