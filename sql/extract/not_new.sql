-- One row per statement that --new leaves out.
SELECT document, head, relation, tail, published_qualifiers(qualifiers, []) AS qualifiers, confidence, sentence
FROM resolved LEFT JOIN known USING (document, number)
WHERE coalesce(known, 'yes') = 'yes' AND getvariable('new')
ORDER BY page_id, document, number
