-- One row per statement of `extracted`, with what decides whether it can be added to the graph. Those that could clash
-- are adjacent. Its units are those that are written, since an edit must not rest on a likely one.
SELECT
    published(head, []) AS head,
    relation,
    published(tail, tail.units) AS tail,
    published_qualifiers(qualifiers, flatten(list_transform(qualifiers, lambda its: its.value.units))) AS qualifiers,
    confidence,
    sentence,
    known,
    url,
    coalesce(rivals, []) AS rivals,
    is_head_read
FROM resolved LEFT JOIN known USING (document, number)
WHERE known <> 'yes' OR NOT getvariable('new')
ORDER BY resolved.head.value, relation.id, page_id, document, number
