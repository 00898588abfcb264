"""Every route and page of the application, found by asking it, so that none can be left out."""

import re
from dataclasses import dataclass

from fastapi.routing import iter_route_contexts

from pqfarm.wire.submissions import API_PREFIX


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    query_names: tuple[str, ...]

    @property
    def is_page(self):
        return not self.path.startswith(API_PREFIX)

    def address(self, values):
        """A parameter for which no value is given is taken for an id, and gets 1."""
        return re.sub(r"{(\w+)(:\w+)?}", lambda name: str(values.get(name[1], 1)), self.path)

    def queries(self, values):
        """With no parameters, and with all that there is a value for."""
        full = {name: values[name] for name in self.query_names if name in values}
        return [{}, full] if full else [{}]


def all_routes(app):
    found = [
        Route(method, route.path, tuple(_query_names(getattr(route, "dependant", None))))
        for route in iter_route_contexts(app.routes)
        for method in sorted((route.methods or set()) - {"HEAD"})
    ]
    documented = {
        (method.upper(), path)
        for path, methods in app.openapi()["paths"].items()
        for method in methods
    }
    assert documented < {(each.method, re.sub(r":\w+}", "}", each.path)) for each in found}
    return found


def _query_names(dependant):
    if dependant:
        for field in dependant.query_params:
            yield from getattr(field.field_info.annotation, "model_fields", [field.alias])
        for below in dependant.dependencies:
            yield from _query_names(below)
