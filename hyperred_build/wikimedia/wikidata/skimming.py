"""Tell from an entity's bytes that only its names are of use, and cut those out.

Nine entities in ten are such, and searching their JSON is over ten times as quick as passing over it with a decoder.
A quote within a string is escaped, so none of the keys sought here can occur inside one. Whatever is not laid out
as in the dumps is left whole.
"""

import re
from collections import Counter

from ahocorasick_rs import BytesAhoCorasick

from hyperred_build.records.vocabulary import INSTANCE_OF, SCHOLARLY_ARTICLE

# With a single pattern, these search five times as fast as `bytes.find`. With several, they are slower than it.
_sitelinks, _qualifiers, _types = (
    BytesAhoCorasick([f'"{key}":'.encode()]).find_matches_as_indexes for key in ("sitelinks", "qualifiers", INSTANCE_OF)
)
_A_PAPER = re.compile(rb' ?\[\{"mainsnak": ?\{[^}]*"numeric-id": ?%b\b' % SCHOLARLY_ARTICLE[1:].encode())


def skimmed(json: bytes, dropped: Counter[str]) -> bytes:
    """Return an entity with only its names if it has no English article, and either no qualifier or is a paper."""
    found = _sitelinks(json)
    if len(found) != 1 or not json.endswith(b"}"):
        return json
    _, sitelinks, _ = found[0]
    descriptions = json.find(b'"descriptions":')
    claims = json.find(b'"claims":', descriptions)
    aliases = json.rfind(b'"aliases":', 0, claims)
    if not 0 < json.find(b'"id":') < descriptions < aliases < claims or not 0 < json.find(b'"labels":') < descriptions:
        return json
    if json.find(b'"enwiki":', sitelinks, claims if sitelinks < claims else None) > 0:
        return json
    qualified = _qualifiers(json)
    if qualified:
        if not any(_A_PAPER.match(json, end) for _, _, end in _types(json)):
            return json
        dropped["statement: of a scholarly paper without an article"] += len(qualified)
    return b'%b%b"claims":{}}' % (json[:descriptions], json[aliases:claims])
