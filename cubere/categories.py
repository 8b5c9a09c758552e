"""The paper's five categories of qualifier (table 1). It assigns six qualifiers by example; the rest go by meaning."""

_QUALIFIERS = {
    "Time": ("end time", "point in time", "publication date", "start time"),
    "Quantity": (
        "national team appearances",
        "number of matches played/races/starts",
        "number of points/goals/set scored",
        "quantity",
        "ranking",
        "series ordinal",
        "sports league level",
        "street number",
        "ticker symbol",
    ),
    "Role": (
        "academic degree",
        "academic major",
        "affiliation",
        "character role",
        "member of political party",
        "mother",
        "nominee",
        "object has role",
        "performer",
        "position held",
        "position played on team / speciality",
        "statement disputed by",
        "subject has role",
        "together with",
        "winner",
    ),
    "Part-whole": (
        "applies to part",
        "follows",
        "for work",
        "has part",
        "instance of",
        "of",
        "replaces",
        "statement is subject of",
    ),
    "Location": (
        "adjacent station",
        "connecting line",
        "country",
        "diocese",
        "electoral district",
        "located in the administrative territorial entity",
        "location",
        "towards",
    ),
}

CATEGORIES = {qualifier: name for name, qualifiers in _QUALIFIERS.items() for qualifier in qualifiers}
"""The category of each of the paper's 44 qualifiers, by the paper's name for it."""


def category(qualifier: str) -> str:
    """Return a qualifier's category, or "Other" if the paper does not use it."""
    return CATEGORIES.get(qualifier, "Other")
