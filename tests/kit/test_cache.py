"""A game is compiled once, and never played from a library of other rules."""

import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import run

RULES = """
from trellis.kit import BoardGame, SquareGrid, option
import settings

class Line(BoardGame):
    grid = SquareGrid(3)
    line = option(3, "stones that win", low=1, high=3)

    def moves(self, board, offer):
        offer.place(board.empty & self.grid.rows(*settings.ROWS))

    def after(self, board, move):
        if board.mine.has_line(self.line):
            board.win()

    def blocked(self, board):
        board.draw()
"""


@pytest.fixture
def desk(tmp_path):
    """Runs commands on a game in a folder, with a cache of its own and a compiler that notes each call."""
    (tmp_path / "line.py").write_text(RULES)
    (tmp_path / "rows.json").write_text("[1]")
    (tmp_path / "settings.py").write_text("import json\nROWS = json.load(open('rows.json'))")
    (tmp_path / "calls").touch()
    (tmp_path / "cc").write_text(f'#!/bin/sh\necho >> {tmp_path}/calls\nexec {shutil.which("cc")} "$@" -O0\n')
    (tmp_path / "cc").chmod(0o755)

    class Desk:
        folder = tmp_path

        def run(self, *arguments, **variables):
            given = {"TRELLIS_CACHE": str(tmp_path / "cache"), "CC": str(tmp_path / "cc"), **variables}
            return run(*arguments, cwd=tmp_path, env=os.environ | given)

        def moves(self, *arguments, **variables):
            done = self.run("moves", "line.py", "--json", *arguments, **variables)
            assert done.returncode == 0, done.stderr
            return json.loads(done.stdout)["moves"]

        @property
        def compiles(self):
            return (tmp_path / "calls").read_text().count("\n")

    return Desk()


def test_a_second_start_neither_compiles_nor_translates(desk):
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda _: desk.moves(), range(2))) == [["a1", "b1", "c1"]] * 2
    again = desk.run("moves", "line.py", PYTHONPROFILEIMPORTTIME="1")
    assert (again.returncode, desk.compiles) == (0, 1)
    assert "trellis.kit.builder" in again.stderr
    assert "trellis.kit.compiler.translator" not in again.stderr


def test_whatever_the_rules_can_reach_is_part_of_the_key(desk):
    assert desk.moves() == ["a1", "b1", "c1"]
    (desk.folder / "rows.json").write_text("[2]")
    assert desk.moves() == ["a2", "b2", "c2"]
    assert desk.moves("--moves", "a2", "--option", "line=1") == []
    (desk.folder / "line.py").write_text(RULES + "# A remark changes no C.\nUNUSED = 1\n")
    assert desk.moves() == ["a2", "b2", "c2"]
    assert desk.compiles == 3


@pytest.mark.parametrize(("suffix", "compiles"), [(".so", 2), (".note", 1)])
def test_a_damaged_file_is_made_again(desk, suffix, compiles):
    desk.moves()
    (file,) = (desk.folder / "cache/rules").glob(f"*{suffix}")
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    assert (desk.moves(), desk.compiles) == (["a1", "b1", "c1"], compiles)


def test_a_cache_that_cannot_be_written_stops_nothing(desk):
    assert desk.moves(TRELLIS_CACHE=str(desk.folder / "line.py/cache")) == ["a1", "b1", "c1"]


def test_a_compiler_that_fails_is_named(desk):
    done = desk.run("moves", "line.py", CC="false")
    assert done.returncode != 0
    assert "false failed" in done.stderr
    assert "Traceback" not in done.stderr


def without_ziglang(folder):
    (folder / "site").mkdir()
    (folder / "site/sitecustomize.py").write_text("import sys\nsys.modules['ziglang'] = None")
    return os.pathsep.join([str(folder / "site"), *filter(None, [os.environ.get("PYTHONPATH")])])


def test_without_a_compiler_the_rules_are_interpreted_and_those_that_ship_are_not(desk):
    bare = {"CC": "", "PATH": os.path.dirname(sys.executable), "PYTHONPATH": without_ziglang(desk.folder)}  # noqa: PTH120
    own = desk.run("solve", "line.py", "--json", **bare)
    assert "pip install ziglang" in own.stderr
    assert (json.loads(own.stdout)["value"], json.loads(own.stdout)["exact"]) == (0.5, True)
    shipped = desk.run("perft", "othello", "6", **bare)
    assert (shipped.stdout.split()[-1], shipped.stderr) == ("8200", "")


@pytest.mark.slow
def test_ziglang_compiles_where_the_system_has_no_compiler(desk):
    pytest.importorskip("ziglang")
    (desk.folder / "line.py").write_text(RULES.replace("SquareGrid(3)", "SquareGrid(12)"))
    done = desk.run("check", "line.py", "--games", "3", "--json", CC="", PATH=os.path.dirname(sys.executable))  # noqa: PTH120
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["checks"]["interpreter"] > 0
