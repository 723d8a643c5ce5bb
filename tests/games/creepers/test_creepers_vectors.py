import pytest

from tests.support import check_vector, vectors


@pytest.mark.parametrize("case", vectors("creepers"), ids=lambda case: case["name"])
def test_vector_holds(case):
    check_vector(case)
