"""The styles and the search script that all the pages share."""

import jinja2


def with_theme(package: str, folder: str = "templates") -> jinja2.BaseLoader:
    """Return a loader of a package's templates, which may include the theme's files."""
    return jinja2.ChoiceLoader([jinja2.PackageLoader(package, folder), jinja2.PackageLoader("cubere", "theme")])
