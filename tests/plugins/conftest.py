import pytest

from trellis.rules import registry


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    """Keep the games that one test loads from the others."""
    monkeypatch.setattr(registry, "_loaded", {})
    monkeypatch.delenv(registry.FILES_VARIABLE, raising=False)
