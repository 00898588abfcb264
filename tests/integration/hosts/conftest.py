import pytest

from tests.integration.hosts.templates import Template


@pytest.fixture
def template(tmp_path):
    return lambda name: Template(name, tmp_path)
