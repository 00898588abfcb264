import pytest

from tests.support.runs import BOARD, HOST


@pytest.fixture(params=[HOST, BOARD])
def target(request):
    return request.param
