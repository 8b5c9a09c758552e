"""The files of `page/`, which share the report's theme."""

import jinja2

SCRIPTS = ("review", "common", "draft", "editor", "figures", "memory")

_FOLDERS = [
    jinja2.PackageLoader("hyperred.annotation", "page"),
    jinja2.PackageLoader("hyperred_build.dataset"),
]
_TEMPLATES = jinja2.Environment(loader=jinja2.ChoiceLoader(_FOLDERS), keep_trailing_newline=True)


def render(name: str) -> str:
    return _TEMPLATES.get_template(name).render()
