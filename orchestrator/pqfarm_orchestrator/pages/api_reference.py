"""The API's page: examples, an index, and Swagger UI from the farm's own files."""

from importlib.resources import files

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from pqfarm_orchestrator.pages.rendering import Page

router = APIRouter(include_in_schema=False)
SWAGGER_UI_FOLDER = str(files("fastapi_swagger") / "resources")


@router.get("/api")
def api_page(page: Page, request: Request) -> HTMLResponse:
    return page.render("api.html", api=request.app.openapi(), site=page.link(""))
