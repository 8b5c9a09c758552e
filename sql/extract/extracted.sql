-- One row per statement, as it is published, in the order of the documents.
SELECT
    document,
    published(head, held_units) AS head,
    relation,
    published(tail, held_units) AS tail,
    published_qualifiers(qualifiers, held_units) AS qualifiers,
    confidence,
    sentence,
    known,
    url
FROM resolved LEFT JOIN known USING (document, number)
WHERE known <> 'yes' OR NOT getvariable('new')
ORDER BY page_id, document, number
