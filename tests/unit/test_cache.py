import shutil

import diskcache
import pytest

from pqfarm_agents.system import cache

KEY, FILES = cache.key_of("a test"), {"file": b"content"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PQFARM_CACHE", str(tmp_path))
    return tmp_path / "store"


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_a_pickle_in_the_cache_is_never_loaded(folder, tmp_path):
    with diskcache.Cache(folder) as entries:
        entries[KEY] = Touches(tmp_path / "loaded")
    assert cache.load(KEY) is None
    assert not (tmp_path / "loaded").exists()


def test_another_keys_entry_counts_as_missing(folder):
    cache.store("other", FILES)
    with diskcache.Cache(folder) as entries:
        entries[KEY] = entries["other"]
    assert cache.load(KEY) is None


@pytest.mark.parametrize(
    "harm", [shutil.rmtree, lambda folder: (folder / "cache.db").write_bytes(b"garbage" * 1000)]
)
def test_a_deleted_or_corrupt_cache_starts_afresh(folder, harm):
    cache.store(KEY, {"file": b"old"})
    harm(folder)
    assert cache.cached(KEY, lambda: FILES) == FILES
    assert cache.load(KEY) == FILES


def test_a_cache_that_cannot_be_written_costs_only_time(folder):
    folder.touch()
    assert cache.cached(KEY, lambda: FILES) == FILES
    assert cache.load(KEY) is None


def test_an_empty_entry_is_found():
    cache.store(KEY, {})
    assert cache.load(KEY) == {}
