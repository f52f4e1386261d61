"""Renders the HTML templates, in which every value is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ginsim.errors import printable
from ginsim.reporting import text_tables
from ginsim.reporting.text import Json, scope

_TEMPLATES = Environment(
    loader=PackageLoader("ginsim.reporting", "."),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=lambda value: value if isinstance(value, Markup) else printable(value),
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, summary: Json, **values: object) -> str:
    """Fills in one of the templates that lie beside this module."""
    return _TEMPLATES.get_template(template).render(summary=summary, scope=scope(summary), **values)


def notebook_view(summary: Json) -> str:
    """The verdict and the main tables, in the notebook's own style."""
    return render("notebook.html.jinja", summary, tables=list(text_tables.at_a_glance(summary)))
