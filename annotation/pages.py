"""The files of `page/`, which share the report's theme."""

import jinja2

from cubere.theme import with_theme

SCRIPTS = ("review", "common", "draft", "editor", "figures", "memory")

_TEMPLATES = jinja2.Environment(loader=with_theme("hyperred.annotation", "page"), keep_trailing_newline=True)


def render(name: str) -> str:
    return _TEMPLATES.get_template(name).render()
