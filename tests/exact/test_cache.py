import os
import random
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import trellis
from tests.exact.small_games import small_cups
from tests.support import ROOT
from trellis.exact import DamagedTable, build_table, cache, find_table, storage
from trellis.search.engine import Engine

RULES, START = small_cups(planting="ahead")
BUILD = """
import sys
from tests.exact.small_games import small_cups
from trellis.exact import build_table
done = []
rules, start = small_cups(planting="ahead")
print(build_table(rules, start, memory=16, on_build=done.append).value(start), any(0 < part < 1 for part in done))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TRELLIS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def saved(folder):
    """The file of a table that has been built, and what it holds."""
    build()
    (path,) = folder.glob("*.table")
    return path, path.read_bytes()


def build(**keywords):
    return build_table(RULES, START, memory=16, **keywords)


def find(seconds=0):
    return find_table(RULES, START, memory=16, seconds=seconds)


def with_a_flip(content, place):
    return content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :]


def in_every_block(content):
    altered = bytearray(content)
    for place in range(2000, len(content) - 4096, 4096):
        altered[place] ^= 1
    return altered


def test_a_table_is_built_only_if_there_is_time_and_then_is_cached():
    assert find() is None
    value = find(seconds=60).value(START)
    assert find().value(START) == value
    build(on_build=lambda done: pytest.fail("built again"))


def test_a_build_that_runs_out_of_time_is_not_tried_again_with_as_little(monkeypatch):
    monkeypatch.setattr(cache, "_SECONDS_PER_POSITION", 0)
    assert find(seconds=1e-6) is None
    monkeypatch.setattr(cache, "Solver", None)
    assert find(seconds=1e-6) is None


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[:-1],
        lambda content: content[: len(content) // 2],
        lambda content: bytes(len(content)),
        lambda content: with_a_flip(content, 3),
        lambda content: with_a_flip(content, len(content) // 2),
        lambda content: content[:-12288] + content[-8192:-4096] * 2 + content[-4096:],
    ],
    ids=["empty", "a byte short", "half", "zeros", "first line", "one bit", "a block misplaced"],
)
def test_a_damaged_table_is_rebuilt(saved, damage):
    path, content = saved
    path.write_bytes(damage(content))
    build()
    assert path.read_bytes() == content


def test_a_table_of_another_version_is_rebuilt(saved, monkeypatch):
    monkeypatch.setattr(storage, "FORMAT", 2)
    assert find() is None
    build()
    assert saved[0].read_bytes().startswith(b"trellis table 2 ")


def test_a_search_without_time_to_rebuild_gets_no_damaged_table(saved):
    path, content = saved
    path.write_bytes(in_every_block(content))
    assert find() is None
    assert find(seconds=60)
    assert path.read_bytes() == content


@pytest.mark.parametrize("harm", [lambda path: path.write_bytes(in_every_block(path.read_bytes())), os.remove])
def test_a_table_that_is_harmed_while_in_use_repairs_itself(saved, harm):
    expected, table = build().look_up(START, 9), build()
    harm(saved[0])
    assert table.look_up(START, 9) == expected
    assert saved[0].read_bytes() == saved[1]


def test_a_cache_that_cannot_be_written_keeps_the_table_in_memory(folder, caplog):
    folder.write_text("a file is in the way")
    value = build().value(START)
    assert find().value(START) == value
    assert "set TRELLIS_CACHE" in caplog.text


def test_a_full_disk_leaves_no_part_of_a_table(folder, monkeypatch):
    def no_room(self, target):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(type(folder), "replace", no_room)
    assert 0 < build().value(START) < 1
    assert {path.suffix for path in folder.iterdir()} <= {".lock"}


def test_without_trellis_cache_the_users_cache_folder_is_used(tmp_path, monkeypatch):
    monkeypatch.delenv("TRELLIS_CACHE")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    assert cache.cache_folder().is_relative_to(tmp_path)
    assert cache.cache_folder().name == "trellis"


def test_of_several_processes_one_builds_and_all_agree():
    command = [sys.executable, "-c", BUILD]
    with ThreadPoolExecutor() as pool:
        outputs = list(pool.map(lambda _: subprocess.check_output(command, cwd=ROOT, text=True).split(), range(3)))
    assert sorted(built for _, built in outputs) == ["False", "False", "True"]
    assert {float(value) for value, _ in outputs} == {build().value(START)}


def test_ctrl_c_ends_a_build_and_frees_the_lock(folder):
    with pytest.raises(KeyboardInterrupt):
        build(on_build=lambda done: done > 0.5 and signal.raise_signal(signal.SIGINT))
    assert {path.suffix for path in folder.iterdir()} <= {".lock"}
    assert find(seconds=60)


def test_a_repair_keeps_the_limits_of_the_search(saved, monkeypatch):
    table = find()
    saved[0].write_bytes(in_every_block(saved[1]))
    monkeypatch.setattr(cache, "Solver", None)
    with pytest.raises(DamagedTable):
        table.look_up(RULES.core.after(START, RULES.core.moves_of(START)[-1]), 9)


@pytest.mark.parametrize("seed", range(4))
def test_damage_anywhere_leaves_a_search_without_time_to_rebuild_an_answer(saved, monkeypatch, seed):
    path, content = saved
    monkeypatch.setattr(cache, "Solver", None)
    monkeypatch.setattr(cache, "_SECONDS_PER_POSITION", 1)
    rng, engine, state = random.Random(seed), Engine(memory=16), START
    while moves := RULES.core.moves_of(state):
        path.write_bytes(with_a_flip(content, rng.randrange(len(content))))
        assert engine.search(RULES, state, time=10, nodes=20).lines[0].moves[0] in moves
        state = RULES.core.after(state, rng.choice(moves))


def test_solve_searches_if_its_time_is_too_short_for_the_table(monkeypatch):
    monkeypatch.setattr(cache, "Solver", None)
    assert trellis.solve(trellis.load({"game": "cups"}), time=0.02).engine == "alphabeta"


def test_solve_proves_what_it_can_before_it_refuses_a_table_that_is_too_large():
    proof = trellis.solve(trellis.load(ROOT / "tests/exact/cups-win-in-one.json"))
    assert (proof.exact, proof.value) == (True, 1)
    with pytest.raises(trellis.PositionError, match="solving this game whole takes"):
        trellis.solve(trellis.load({"game": "cups", "options": {"rows": 3, "columns": 7}}))
