"""The styles and the search script that all the pages share."""

import jinja2


def with_theme(package: str, folder: str = "templates") -> jinja2.BaseLoader:
    """Return a loader of a package's templates, which may include the theme's files."""
    return jinja2.ChoiceLoader([jinja2.PackageLoader(package, folder), jinja2.PackageLoader("cubere", "theme")])


def page_environment(package: str) -> jinja2.Environment:
    """Return an environment for a package's pages, which escapes users' text in HTML and fails on an unknown name."""
    return jinja2.Environment(
        loader=with_theme(package),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
