import pytest


@pytest.fixture(autouse=True)
def _always(own_registry):
    """These tests load games."""
