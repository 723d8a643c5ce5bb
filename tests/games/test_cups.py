import pytest

from tests.support import check_vector, vectors


@pytest.mark.parametrize("case", vectors("cups"), ids=lambda case: case["name"])
def test_vector(case):
    check_vector(case)
