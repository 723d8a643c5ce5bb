import fcntl
import json
import os

import pytest

import trellis
from tests.support import random_game
from trellis.base.errors import WriteError
from trellis.rules.saving import layout, save

POSITION = trellis.load({"game": "connect4", "moves": "44"})


def test_a_long_record_and_any_text_read_back(tmp_path):
    position = random_game("breakthrough", 1, info={"note": "Zoë \ud83d \n\u2028 \\ud83d"})[-1]
    save(position, tmp_path / "p.json")
    assert trellis.load(tmp_path / "p.json").to_dict() == position.to_dict()
    assert max(map(len, (tmp_path / "p.json").read_bytes().splitlines())) <= 100


def test_links_and_permissions_are_kept(tmp_path):
    (tmp_path / "real.json").touch(0o600)
    (tmp_path / "link.json").symlink_to("real.json")
    save(POSITION, tmp_path / "link.json")
    assert trellis.load(tmp_path / "real.json") == POSITION
    assert (tmp_path / "real.json").stat().st_mode & 0o777 == 0o600


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    save(POSITION, tmp_path / "p.json")
    monkeypatch.setattr(os, "fsync", full_disk)
    monkeypatch.delattr(fcntl, "F_FULLFSYNC", raising=False)
    with pytest.raises(WriteError, match=r"p\.json: cannot be written: No space left"):
        save(POSITION.play("1"), tmp_path / "p.json")
    assert [trellis.load(path) for path in tmp_path.iterdir()] == [POSITION]


def test_what_could_not_be_loaded_is_not_saved(tmp_path):
    with pytest.raises(trellis.PositionError, match="larger than the limit"):
        save(trellis.load({"game": "connect4", "info": "x" * 2**22}), tmp_path / "p.json")


def test_data_that_indenting_inflates_is_refused_before_all_of_it_is_laid_out():
    nested = json.loads("[" * 60 + "]" * 60)
    with pytest.raises(trellis.PositionError, match="larger than the limit"):
        layout({"info": [*[nested] * 1000, object()]})  # Reaching the last item would be a TypeError.


@pytest.mark.parametrize(("supported", "expected"), [(True, ["full"]), (False, ["full", "plain"])])
def test_the_drives_cache_is_flushed_where_the_system_can(tmp_path, monkeypatch, supported, expected):
    def control(descriptor, command):
        calls.append(command)
        if not supported:
            raise OSError(45, "Operation not supported")

    calls = []
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", "full", raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    monkeypatch.setattr(os, "fsync", lambda descriptor: calls.append("plain"))
    save(POSITION, tmp_path / "p.json")
    assert calls == expected


def test_too_many_values_for_a_file_are_refused_before_any_is_written_and_fewer_are_not():
    with pytest.raises(trellis.PositionError, match="larger than the limit"):
        layout({"info": [object(), *[0] * 700_000]})  # Writing the first item would be a TypeError.
    assert len(layout({"info": [0] * 599_000})) > 0.999 * 2**22
