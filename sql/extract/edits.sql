-- One row per statement of `extracted`, with what decides whether it can be added to the graph. Those that could clash
-- are adjacent. Its units are those that are written, since an edit must not rest on a likely one.
SELECT
    document,
    published(head, []) AS head,
    relation,
    published(tail, tail.units) AS tail,
    published_qualifiers(qualifiers, flatten(list_transform(qualifiers, lambda its: its.value.units))) AS qualifiers,
    confidence,
    sentence,
    known,
    url,
    coalesce(rivals, []) AS rivals,
    is_head_read,
    -- NULL where the build did not note which statements are.
    if(getvariable('has_partly_read'), EXISTS (
        FROM partly_read
        WHERE head_id = resolved.head.value AND relation_id = resolved.relation.id AND tail_id = resolved.tail.value
    ), NULL) AS is_partly_read
FROM resolved LEFT JOIN known USING (document, number)
WHERE known <> 'yes' OR NOT getvariable('new')
ORDER BY resolved.head.value, relation.id, page_id, document, number
