"""Word's files, which mammoth turns into HTML. It leaves out pages' headers and footers, comments and deleted text."""

from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

import mammoth

from cubere.reading.archives import MAX_EXPANSION, is_a_bomb
from cubere.reading.blocks import Parsed, Unreadable
from cubere.reading.html import parse_markup
from cubere.reading.traced import Traced

_PROPERTIES = "docProps/core.xml"
_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name^='toc '] => !
p[style-name^='Contents '] => !
r[style-name='footnote reference'] => sup
"""


def parse(content: bytes) -> Parsed:
    try:
        markup, subject = _as_html(BytesIO(content)), _subject(BytesIO(content))
    except Unreadable:
        raise
    except Exception:  # a damaged file may fail anywhere in the zip's or the XML's parser
        raise Unreadable("docx that is damaged or has a password") from None
    return parse_markup(Traced.of(markup))._replace(fields={"subject": subject})


def _as_html(file: BytesIO) -> str:
    if is_a_bomb(file):
        raise Unreadable(f"over limit: docx that expands to more than {MAX_EXPANSION} times its size")
    converted = mammoth.convert_to_html(
        file, style_map=_STYLES, include_embedded_style_map=False, convert_image=lambda image: []
    )
    return str(converted.value)


def _subject(file: BytesIO) -> str:
    """Return what the file's properties give as its subject."""
    with ZipFile(file) as archive:
        if _PROPERTIES not in archive.namelist():
            return ""
        return ElementTree.fromstring(archive.read(_PROPERTIES)).findtext("{*}subject", "")
