"""The types that a setting can have, each of which takes a value as users type it."""

import calendar
import re
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar, get_args, get_origin

from pydantic import (
    AfterValidator,
    BeforeValidator,
    PlainSerializer,
    WrapValidator,
)

_AN_OBJECT = "an object of "


def listed(value: Any) -> Any:
    return [value] if isinstance(value, str | Path) else value


def _comma_separated(values: list[str]) -> list[str]:
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


def _web_address(value: str) -> str:
    if not value.lower().startswith(("http://", "https://")):
        raise ValueError("an address begins with http:// or https://")
    return value.rstrip("/")


def _last_day(value: Any) -> Any:
    """Read a year or a month as its last day, so that "after 2020" is what it says."""
    if period := re.fullmatch(r"([1-9]\d{3})(?:-(0?[1-9]|1[0-2]))?", str(value).strip()):
        year, month = int(period[1]), int(period[2] or 12)
        return date(year, month, calendar.monthrange(year, month)[1])
    if str(value).isdigit():
        raise ValueError("give a year, a month or a day, as in 2024, 2024-06 or 2024-06-30")
    return value


class OwnClass(str):
    """A user's class, as `package:Class`, or an object that was given. Of that a folder keeps only the description."""

    given: object = None

    @classmethod
    def of(cls, value: object) -> Self:
        if isinstance(value, str):
            return value if isinstance(value, cls) else cls(value.strip())
        given = value() if isinstance(value, type) else value
        described = cls(f"{_AN_OBJECT}{type(given).__module__}:{type(given).__qualname__}")
        described.given = given
        return described

    @property
    def is_an_object(self) -> bool:
        return self.startswith(_AN_OBJECT)


def _or_own_class(value: Any, choose: Callable[[Any], str]) -> str:
    is_plain = isinstance(value, str | int | float | list | dict) and ":" not in str(value)
    return choose(value) if is_plain else OwnClass.of(value)


def choices(annotation: Any) -> list[str]:
    """Return the words that a setting of this type can be."""
    parts = get_args(annotation)
    return list(parts) if get_origin(annotation) is Literal else [word for part in parts for word in choices(part)]


Choice = TypeVar("Choice")
Day = Annotated[date, BeforeValidator(_last_day)]
Location = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
Locations = Annotated[list[Location], BeforeValidator(listed)]
Names = Annotated[list[str], BeforeValidator(listed)]
Labels = Annotated[Names, AfterValidator(_comma_separated)]
Address = Annotated[str, AfterValidator(_web_address)]
OR_OWN = WrapValidator(_or_own_class)
OrOwn = Annotated[Choice, OR_OWN, PlainSerializer(str)]
