"""Observations, masks and action numbers of one position, against what the rules say in Python."""

import numpy as np
import pytest

import trellis
from tests.kit.support import rules_from, sample
from tests.plugins.sample_games import Race, race_with, start
from tests.support import GAMES, random_game
from trellis.games.centerpede.cells import BITS
from trellis.games.creepers.notation import KINDS
from trellis.rules.encoding import encoder_for
from trellis.rules.position import from_document, owner, unwrap


def seen(position, player=None):
    """Each plane by its name."""
    names = encoder_for(unwrap(position)[0]).names
    assert len(set(names)) == len(names)
    return dict(zip(names, position.observation(player), strict=True))


def places(plane):
    return {(int(row), int(column)) for row, column in np.argwhere(plane)}


def level(plane):
    """The value of a plane that has one."""
    (value,) = set(plane.flat)
    return value


def sides(position):
    """The words for the two players in the names of planes, with their numbers."""
    mover = position.players.index(owner(position))
    return {"own": mover, "opponent's": 1 - mover}.items()


def test_connect_four_is_seen_as_it_is_drawn_with_the_movers_stones_first():
    position = trellis.load({"game": "connect4", "moves": "447"})
    planes = seen(position)
    assert position.observation().shape == (3, 6, 7)
    assert (places(planes["own stone"]), places(planes["opponent's stone"])) == ({(4, 3)}, {(5, 3), (5, 6)})
    assert level(planes["seat 2"]) == 1
    assert (seen(position, "x")["own stone"] == planes["opponent's stone"]).all()
    assert level(seen(position, "x")["seat 2"]) == 0
    assert trellis.load({"game": "connect4", "moves": "1212121"}).observation()[0, :, 0].tolist() == [0, 0, 1, 1, 1, 1]
    with pytest.raises(trellis.PositionError, match="player: unknown value 'z'"):
        position.observation("z")


def test_breakthrough_is_turned_over_for_black_as_its_actions_are():
    position = trellis.load({"game": "breakthrough", "moves": "a2-a3"})
    assert places(seen(position)["own piece"]) == {(row, column) for row in (6, 7) for column in range(8)}
    assert (2, 0) in places(seen(position)["opponent's piece"])
    assert position.actions()["a7-a6"] == trellis.load({"game": "breakthrough"}).actions()["a2-a3"]
    assert (5, 0) in places(seen(position, "white")["own piece"])


def test_cups_shows_its_grid_its_fight_and_its_cups():
    fights = 0
    for position in random_game("cups", 3):
        board, planes = position._rules.board(position._state), seen(position)
        fights += bool(board.fight)
        assert len(places(planes["fight"])) == bool(board.fight)
        assert all(board.grid[row][column] == "P" for row, column in places(planes["fight"]))
        for whose, side in sides(position):
            assert (planes[f"{whose} piece"] == (np.array([list(row) for row in board.grid]) == "PZ"[side])).all()
            assert level(planes[f"{whose} stash"]) == board.stash[position.players[side]]
            assert level(planes[f"{whose} graveyard"]) == board.graveyard[position.players[side]]
    assert fights


def test_centerpede_shows_every_piece_and_count():
    def at(cells):
        return {(14 - BITS[cell] % 16, BITS[cell] // 16 - 1) for cell in cells}

    for position in random_game("centerpede", 1)[:200:7]:
        board, planes = position._rules.board(position._state), seen(position)
        assert places(planes["board"]) == at(BITS)
        assert planes["actions left"].max() == board.actions_left
        for whose, side in sides(position):
            colony = board.colonies[side]
            assert places(planes[f"{whose} worker"]) == at(colony.workers)
            assert places(planes[f"{whose} centerpede"]) == at(cell for chain in colony.chains for cell in chain)
            assert places(planes[f"{whose} head"]) == at(chain[0] for chain in colony.chains)
            assert places(planes[f"{whose} leading head"]) <= places(planes[f"{whose} head"])
            assert places(planes[f"{whose} tail"]) == at(chain[-1] for chain in colony.chains)
            assert places(planes[f"{whose} queen"]) == at(colony.queen[:1])
            assert planes[f"{whose} reserve"].max() == colony.reserve


def test_creepers_shows_every_tile_stone_and_supply():
    def at(fields):
        return {(11 - field // 12, field % 12) for field in fields}

    for position in random_game("creepers", 1)[:-1:11]:
        board, planes = position._rules.board(position._state), seen(position)
        for number, height in enumerate(("lower", "upper")):
            tiles = [tile for tile in board.tiles.values() if tile.level == number]
            for whose, side in sides(position):
                assert places(planes[f"{whose} {height} tile"]) == at(one.field for one in tiles if one.colour == side)
            turning = (tile.field for tile in tiles if tile.shape in ("l", "ls", "lr", "lsr"))
            assert places(planes[f"{height} tile: left exit"]) == at(turning)
            eastwards = (tile.field for tile in tiles if tile.entry.heading == 1)
            assert places(planes[f"{height} tile: entered eastwards"]) == at(eastwards)
        for whose, colour in sides(position):
            side = board.sides[colour]
            assert places(planes[f"{whose} stone 1"] | planes[f"{whose} stone 2"]) == at(side.stones)
            ends = places(planes[f"{whose} end for a straight"] | planes[f"{whose} other live end"])
            assert ends == at(end.exit.target for end in board.ends if end.colour == colour and end.live)
            assert (level(planes[f"{whose} score"]), level(planes[f"{whose} forked"])) == (side.score, side.forked)
            for kind in KINDS:
                assert level(planes[f"{whose} hand: {kind}"]) == side.hand[kind]
                assert level(planes[f"{whose} pool: {kind}"]) == side.pool[kind]
            assert level(planes[f"{whose} mixed patch: {KINDS[1]}"]) == side.mixed[KINDS[1]]
        assert level(planes["eight reached"]) == board.eight_reached


@pytest.mark.parametrize(
    ("game", "options", "shape"),
    [
        ("othello", {}, (4, 8, 8)),
        ("hex", {}, (3, 11, 11)),
        ("yavalath", {}, (4, 9, 9)),
        ("losalamos", {}, (12, 6, 6)),
        ("go", {}, (5, 9, 9)),
    ],
)
def test_a_kit_game_shows_each_piece_on_its_own_place(game, options, shape):
    positions = random_game(game, 2, options=options)
    assert positions[0].observation().shape == shape
    where = {}
    for position in positions[:40]:
        rules, state = unwrap(position)
        board, planes = rules.layout.unpack(state), seen(position)
        for whose, side in sides(position):
            for piece in rules.layout.pieces:
                cells, shown = board.of(side) & board[piece], places(planes[f"{whose} {piece.name}"])
                assert len(shown) == len(cells)
                new = [cell for cell in cells if cell not in where]
                if len(new) == 1:
                    (where[new[0]],) = shown - set(where.values())
                    assert {where[cell] for cell in cells} == shown
                elif new:
                    where |= {cell: divmod([*np.ravel(_names(rules))].index(cell.name), shape[2]) for cell in new}
                    assert {where[cell] for cell in cells} == shown


def _names(rules):
    return [[cell.name for cell in row] for row in rules.layout.grid.table]


def test_neighbouring_hexagons_are_neighbours_in_the_planes():
    (centre,) = places(trellis.load({"game": "hex", "moves": "c3"}).observation()[1])
    around = [
        trellis.load({"game": "hex", "moves": cell}).observation()[1] for cell in ["c2", "d2", "b3", "d3", "b4", "c4"]
    ]
    assert centre == (2, 2)
    assert places(sum(around)) == {(1, 2), (1, 3), (2, 1), (2, 3), (3, 1), (3, 2)}


def test_every_kind_of_field_has_its_planes(tmp_path, monkeypatch):
    monkeypatch.setenv("CC", "none")
    source = sample(
        board="""
        colour = one_of("red", "green", "blue")
        marks = cell_set()
        gold = per_player(number(high=2000))
        """,
        members="""
        players = ("a", "b", "c")

        def planes(self, board):
            return (board.empty,)
        """,
        after="""
        board.n, board.flag, board.spot, board.colour = -7, True, move.to, "blue"
        board.row[1], board.heights[move.to], board.gold[board.mover] = 300, 9, 600
        board.marks |= move.to.shift(N)
        """,
    )
    planes = seen(from_document({"game": "sample", "moves": "b1"}, type(rules_from(source, tmp_path))))
    numbers = {"n below 0": 7, "flag": 1, "row [1]": 255, "colour is blue": 1, "seat 2": 1}
    numbers |= {"opponent 2's gold": 255, "opponent 2's gold / 256": 2}
    cells = {"opponent 2's stone": {(3, 1)}, "spot": {(3, 1)}, "heights": {(3, 1)}, "marks": {(2, 1)}}
    assert {name for name, plane in planes.items() if plane.any()} == {*numbers, *cells, "plane 1"}
    assert {name: level(planes[name]) for name in numbers} == numbers
    assert {name: places(planes[name]) for name in cells} == cells
    assert (planes["heights"][3, 1], planes["plane 1"].sum()) == (9, 15)


def test_a_game_without_a_grid_has_a_plane_of_one_cell_for_each_feature():
    game = race_with(feature_count=11, features=lambda self, state: [state[0]])
    planes = seen(start(game, "3"))
    assert start(game).observation().shape == (15, 1, 1)
    assert {name for name, plane in planes.items() if plane.any()} == {"feature 3", "stage 1", "seat 2"}
    assert not start(Race, "3 3 3 3").observation()[:-1].any()


@pytest.mark.parametrize("game", [*GAMES, "backgammon", "go"])
def test_the_mask_holds_the_actions_of_the_legal_tokens(game):
    positions = random_game(game, 5)
    for position in [*positions[:30], positions[-1]]:
        acts = position.to_move in position.players
        assert list(position.actions()) == (position.moves() if acts else [])
        assert np.flatnonzero(position.mask()).tolist() == sorted(position.actions().values())
