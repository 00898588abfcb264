"""Serves the manual that MkDocs built."""

import re
from base64 import b64encode
from hashlib import sha256
from os import PathLike, stat_result
from pathlib import Path

from fastapi import Response
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

from pqfarm.catalogue import paths
from pqfarm_orchestrator.refusals import NotFound

# The theme aligns table cells with style attributes, and draws its icons from data URLs.
_POLICY = (
    "default-src 'none'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
    "script-src 'self'"
)


class Manual(StaticFiles):
    def __init__(self) -> None:
        self._index = paths.MANUAL / "index.html"
        super().__init__(directory=paths.MANUAL, html=True, check_dir=False)

    async def check_config(self) -> None:
        """Starlette asks at each request, until it passes."""
        if not self._index.is_file():
            raise NotFound(
                "The manual has not been built. Run scripts/setup in this farm's checkout, and "
                "reload the page. Until then, read the files in docs/."
            )

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if response.status_code == 404:  # The theme's own page looks for its styles at the root.
            raise NotFound("The manual has no such page.")
        return response

    def file_response(
        self,
        full_path: str | PathLike[str],
        stat: stat_result,
        scope: Scope,
        status_code: int = 200,
    ) -> Response:
        """The theme's inline scripts are allowed by their hashes, so that no other can run."""
        response, file = super().file_response(full_path, stat, scope, status_code), Path(full_path)
        page = file.read_bytes() if file.suffix == ".html" else b""
        scripts = re.findall(rb"<script>(.*?)</script>", page, re.DOTALL)
        allowed = (f" 'sha256-{b64encode(sha256(each).digest()).decode()}'" for each in scripts)
        response.headers["Content-Security-Policy"] = _POLICY + "".join(allowed)
        return response
