import os
import signal
from pathlib import Path

import pytest

pytest_plugins = [
    "tests.support.browser",
    "tests.support.copies",
    "tests.support.farm",
    "tests.support.services",
]

# The builds of one run serve the next, and none mixes with those of the developer's own jobs.
os.environ["PQFARM_CACHE"] = str(Path(__file__).parents[1] / ".test-cache")

# A whole soak takes seconds. The fixture `whole_soak` is for the tests whose subject it is.
os.environ["PQFARM_SOAK_LIMIT"] = "0"

# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests stay on one worker, and so do all the files that share the farm."""
    sharing = {item.path for item in items if _uses_the_shared_farm(item)}
    for item in items:
        group = "farm" if item.path in sharing else item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(group))


def _uses_the_shared_farm(item):
    definitions = item._fixtureinfo.name2fixturedefs.get("farm")
    return definitions and definitions[-1].scope == "session"
