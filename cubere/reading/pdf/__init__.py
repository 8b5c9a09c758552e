"""PDFs, which have only characters at places. lines.py finds the lines, and layout.py what they belong to."""

from threading import Lock

import pypdfium2

from cubere.reading.blocks import Parsed, Unreadable
from cubere.reading.pdf.layout import blocks_of
from cubere.reading.pdf.lines import lines_of

MAX_PAGES = 2_000

_PDFIUM = Lock()  # which no two threads may enter at once


def parse(content: bytes) -> Parsed:
    try:
        with _PDFIUM, pypdfium2.PdfDocument(content) as document:
            if len(document) > MAX_PAGES:
                raise Unreadable(f"over limit: PDF of more than {MAX_PAGES:,} pages")
            pages = [lines_of(page) for page in document]
            subject = document.get_metadata_value("Subject")
    except (pypdfium2.PdfiumError, UnicodeDecodeError):
        raise Unreadable("PDF that is damaged or has a password") from None
    blocks = blocks_of(pages)
    if not blocks:
        raise Unreadable("PDF without text, such as a scan that needs OCR")
    return Parsed(blocks, {"subject": subject})
