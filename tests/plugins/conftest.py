import pytest

from trellis import games


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    """Keep the games that one test loads from the others."""
    monkeypatch.setattr(games, "_loaded", {})
    monkeypatch.delenv(games.FILES_VARIABLE, raising=False)
