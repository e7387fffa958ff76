"""What Cogwork adds to Jupyter's server."""

from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from tornado.web import authenticated

from cogwork.course.authoring.masters import WIDGET_VIEW
from cogwork.course.layout import Course
from cogwork.course.student.home import home_page


class HomeHandler(JupyterHandler):
    """Serves the home page, made anew for each request."""

    def initialize(self, course: Course) -> None:
        self.course = course

    @authenticated
    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.finish(home_page(self.course))


class StillsForControls(AsyncLargeFileManager):
    """Saves and opens each of the lessons' controls as its still.

    A widget lives only as long as its kernel. Given a saved one, JupyterLab shows an error, and
    not the picture that is saved with it.
    """

    async def get(self, *arguments: Any, **options: Any) -> Any:
        return _without_controls(await super().get(*arguments, **options))

    async def save(self, model: Any, path: str = "") -> Any:
        return await super().save(_without_controls(model), path)


def _without_controls(model: Any) -> Any:
    if model.get("type") == "notebook" and model.get("content"):
        for cell in model["content"].get("cells", ()):
            for output in cell.get("outputs", ()):
                if "alt" in output.get("metadata", {}).get("image/png", {}):  # as `explore` gives
                    output.get("data", {}).pop(WIDGET_VIEW, None)
    return model
