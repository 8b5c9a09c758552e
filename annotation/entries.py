"""What the readers of other tools' files give: judgements as they were typed, not yet checked."""

from typing import NamedTuple


class Entry(NamedTuple):
    place: str  # such as "ada.csv, row 7"
    task: str
    annotator: str
    label: str
