"""The settings model as a flow's parameters, and as the form that Prefect's UI makes of them."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, Literal, TypeVar, get_origin

from pydantic import Field
from pydantic.fields import FieldInfo

from hyperred.errors import Error, in_keywords
from hyperred.parameters import Extracting, Fields, Nary
from hyperred_build.settings import GROUPS
from hyperred_build.settings.groups import Group
from hyperred_build.settings.types import OR_OWN

Result = TypeVar("Result")


# A title names a type's tab in the form.
Reset = Annotated[Literal[""], Field(title="reset")]
Text = Annotated[str, Field(title="text")]


def takes_settings(fields: Fields) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """Replace a function's `**given` by a parameter for each setting, which Prefect checks and shows as a form.

    Each that is not required defaults to None, for "not given", so that no default overrides a value in the TOML file.
    """

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        *own, _ = signature(function).parameters.values()
        parameters = Signature([*own, *(_parameter(name, field) for name, field in fields.items())])

        @wraps(function)
        def with_settings(*args: Any, **kwargs: Any) -> Result:
            return function(**parameters.bind(*args, **kwargs).arguments)

        with_settings.__signature__ = parameters  # type: ignore[attr-defined]
        del with_settings.__wrapped__
        return with_settings

    return decorate


def from_form(name: str, value: object, fields: Fields) -> object:
    """Return a parameter without the spaces and line breaks around it, since Enter adds a line in the form's boxes.

    A list takes each line as an item. A box with nothing else in it is not given.
    """
    is_list = name in fields and get_origin(fields[name].annotation) is list
    if is_list and isinstance(value, list):
        items: list[object] = []
        for item in value:
            items += _lines(item) if _is_text(item) else [item]
        return items
    if not _is_text(value):
        return value
    lines = _lines(str(value))
    if not lines and name in fields and not fields[name].is_required():
        return None
    if is_list:
        return lines
    if len(lines) > 1 and name != "sources":  # which alone is prose
        raise Error(f"`{name}` takes one line, and was given {len(lines)}: {value!r}")
    return " ".join(lines)


def _is_text(value: object) -> bool:
    """Tell whether a value is text to tidy. An empty one resets a setting; a subclass may hold a user's object."""
    return type(value) is str and value != ""


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _parameter(name: str, field: FieldInfo) -> Parameter:
    default = f" The default is {field.default}." if field.default and not field.is_required() else ""
    shown = Field(
        description=in_keywords(f"{field.description}{default}"), json_schema_extra={"title": _title(name, field)}
    )
    if field.is_required():
        return Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, annotation=Annotated[field.annotation, shown])
    # The model converts and checks. The form must also let through one item for a list, a class, a year, a blank.
    also: Any
    if name == "test_after":
        also = str | int
    elif get_origin(field.annotation) is list or OR_OWN in field.metadata:
        also = Text
    else:
        also = Reset
    annotation: Any = Annotated[field.annotation | also | None, shown]
    return Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=None, annotation=annotation)


def _title(name: str, field: FieldInfo) -> str:
    """Return the name after its group's heading. Real sections would take nested parameters, and end `-p out=`."""
    groups: list[type[Group]] = [*GROUPS, Nary, Extracting]
    for group in groups:
        if name in group.model_fields and group.model_fields[name].description == field.description:
            return f"{str(group.__doc__).partition(',')[0]} › {name}"
    return name
