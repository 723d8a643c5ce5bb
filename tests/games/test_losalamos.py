import os
import random
import shutil
import subprocess
from collections import Counter

import pytest

import trellis
from trellis.plugins import check


@pytest.fixture
def stockfish():
    """Asks Fairy-Stockfish for the fields of its display of a position, and for the legal moves."""
    program = shutil.which("fairy-stockfish", path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
    if not program:
        pytest.skip("fairy-stockfish is absent")
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as process:
        process.stdin.write("uci\nsetoption name UCI_Variant value losalamos\n")

        def ask(fen, move):
            process.stdin.write(f"position {f'fen {fen} moves {move}' if fen else 'startpos'}\nd\ngo perft 1\n")
            fields = {}
            while "Nodes searched" not in fields:
                name, _, value = next(process.stdout).partition(":")
                fields[name] = value.strip()
            return fields, {name for name, value in fields.items() if value == "1" and name[0].islower()}

        yield ask


def position_of(pieces, moves="", **setup):
    return trellis.load({"game": "losalamos", "setup": {"pieces": pieces, **setup}, "moves": moves})


def ending_of(fields, moves, occurrences):
    if not moves:
        return "checkmate" if fields["Checkers"] else "stalemate"
    return "fifty moves" if int(fields["Fen"].split()[4]) >= 100 else "repetition" if occurrences == 3 else None


def test_fairy_stockfish_agrees_move_for_move(stockfish):
    endings = set()
    for seed in (0, 1, 2, 3, 4, 6, 9):
        rng, position, seen = random.Random(seed), trellis.load({"game": "losalamos"}), Counter()
        fields, moves = stockfish(None, None)
        seen[fields["Key"]] += 1
        while not (ending := ending_of(fields, moves, seen[fields["Key"]])):
            steps = {token[:2] + token[3:5] + token[6:]: token for token in position.moves()}
            assert steps.keys() == moves
            position = position.play(steps[move := rng.choice(sorted(moves))])
            fields, moves = stockfish(fields["Fen"], move)
            seen[fields["Key"]] += 1
        winner = "black" if fields["Fen"].split()[1] == "w" else "white"
        assert position.result == (winner if ending == "checkmate" else "draw")
        endings.add(ending)
    assert endings == {"checkmate", "stalemate", "fifty moves", "repetition"}


def test_a_promotion_is_part_of_its_move():
    position = position_of({"white king": "a1", "white pawn": "a5", "black king": "f3", "black rook": "b6"})
    promotions = {token for token in position.moves() if token.startswith("a5")}
    assert promotions == {f"{move}={letter}" for move in ("a5-a6", "a5xb6") for letter in "qrn"}


def test_a_pinned_piece_is_told_why_it_cannot_move():
    pieces = {"white king": "a1", "white knight": "a2", "black king": "f6", "black rook": "a6"}
    with pytest.raises(trellis.PositionError, match="the king would be in check"):
        position_of(pieces, "a2-c3")


def test_the_third_occurrence_draws():
    steps = ["b1-c3", "b6-c4", "c3-b1", "c4-b6"] * 2
    assert trellis.load({"game": "losalamos", "moves": steps[:-1]}).result is None
    assert trellis.load({"game": "losalamos", "moves": steps}).result == "draw"


@pytest.mark.parametrize(
    ("king", "move", "result"),
    [("a4", "f1-f6", "white"), ("c3", "f1-f6", "draw"), ("a4", "f1-f2", "draw"), ("a4", "e2-e3", None)],
)
def test_the_fiftieth_move_draws_unless_it_mates(king, move, result):
    pieces = {"white king": king, "white rook": "f1", "white pawn": "e2", "black king": "a6"}
    assert position_of(pieces, move, quiet_moves=99).result == result


@pytest.mark.parametrize(
    ("pieces", "reason"),
    [
        ({"white king": "a1"}, "black has 0 kings"),
        ({"white king": "a1", "black king": "f6", "white pawn": "c6"}, "a pawn cannot stand on c6"),
        ({"white king": "a1", "black king": "f6", "white rook": "f1"}, "black is in check, but is not to move"),
    ],
)
def test_an_impossible_setup_is_refused(pieces, reason):
    with pytest.raises(trellis.PositionError, match=reason):
        position_of(pieces)


def test_it_passes_the_check():
    assert check("losalamos", games=1).failure is None
