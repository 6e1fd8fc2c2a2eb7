"""Answers and errors as self-contained HTML, with no script."""

from zoo.views.html.errors import write_errors
from zoo.views.html.notebook import Shown
from zoo.views.html.page import write_page

__all__ = ["Shown", "write_errors", "write_page"]
