-- One row per three items, with the split that they belong to: the one that they have had, else the one in which most
-- paragraphs have them as a fact, else the one in which most have them at all.
WITH claims AS (
    SELECT key, article_splits.split, count(*) FILTER (is_fact) AS facts, count(*) AS paragraphs
    FROM uses JOIN article_splits USING (document_id)
    GROUP BY ALL
),
strongest AS (
    FROM claims
    QUALIFY row_number() OVER (PARTITION BY key ORDER BY facts DESC, paragraphs DESC, md5(key || split)) = 1
)
SELECT key, coalesce(earlier.split, strongest.split) AS split, facts > 0 AS is_fact
FROM strongest LEFT JOIN (FROM settled WHERE kind = 'statement') AS earlier USING (key)
ORDER BY key
