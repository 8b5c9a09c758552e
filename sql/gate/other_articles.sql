-- One row per article that is tagged although no statement can align in it, as in `open_articles`.
-- Only there can the account of a user's rows find a sentence that has all of a row but a name.
SELECT
    document_id,
    coalesce(
        list_sort(list({start: start, stop: stop, value: links.item_id, source: source, closeness: closeness}) FILTER (start IS NOT NULL)),
        []
    ) AS named,
    []::VARCHAR[] AS strings
FROM (FROM articles WHERE getvariable('tags_others')) AS articles
ANTI JOIN open_articles USING (document_id)
LEFT JOIN links USING (document_id)
WHERE links.item_id IS NOT NULL OR articles.item_id IS NOT NULL
GROUP BY document_id
ORDER BY document_id
