import pytest
from swipl.session import SWIPL


@pytest.fixture(scope="module")
def prolog():
    return SWIPL
