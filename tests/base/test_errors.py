"""Failures of the system are told from bad input, and `PositionError` still catches both."""

import errno
from pathlib import Path

import pytest

import trellis
from trellis.base.document import located
from trellis.base.locks import claimed


@pytest.mark.parametrize("kind", [trellis.WriteError, trellis.WorkerError, trellis.BusyError, trellis.OutOfMemoryError])
def test_a_failure_keeps_its_class_when_its_place_is_named(kind):
    with pytest.raises(trellis.PositionError, match=r"^run: failed$") as caught, located("run"):
        raise kind("failed")
    assert type(caught.value) is kind
    assert isinstance(caught.value, trellis.OperationalError)


@pytest.mark.parametrize(("code", "kind"), [(errno.ENOSPC, trellis.WriteError), (errno.ENOTDIR, trellis.PositionError)])
def test_a_folder_that_cannot_be_made_is_blamed_on_the_disk_or_on_its_name(tmp_path, monkeypatch, code, kind):
    def refuse(*arguments, **keywords):
        raise OSError(code, "no")

    monkeypatch.setattr(Path, "mkdir", refuse)
    with pytest.raises(trellis.PositionError, match="cannot be used as a folder: no") as caught, claimed(tmp_path):
        pass
    assert type(caught.value) is kind


def test_a_folder_is_free_again_after_an_error_of_its_writer(tmp_path):
    with pytest.raises(OSError, match="its own"), claimed(tmp_path):
        raise OSError("its own")
    with claimed(tmp_path), pytest.raises(trellis.BusyError), claimed(tmp_path):
        pass
