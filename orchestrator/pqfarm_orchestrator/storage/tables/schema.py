"""Every table, gathered in one place."""

from importlib import import_module
from pkgutil import iter_modules

from pqfarm_orchestrator.storage import tables
from pqfarm_orchestrator.storage.tables.base import BaseRow

for _topic in iter_modules(tables.__path__):
    import_module(f"{tables.__name__}.{_topic.name}")

metadata = BaseRow.metadata
