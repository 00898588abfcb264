import pytest

from tests.integration.lab.rig import Rig
from tests.integration.orchestrator.conftest import api, app  # noqa: F401


@pytest.fixture
def rig():
    with Rig() as running:
        yield running
