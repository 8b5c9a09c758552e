-- One row per article in which a statement could still align, with its named items and the strings worth looking for.
-- Later taggers add no item but the subject, so an article passes if it has a statement's head, and its tail and value
-- where those are items.
WITH present AS MATERIALIZED (
    SELECT document_id, item_id FROM links UNION SELECT document_id, item_id FROM articles WHERE item_id IS NOT NULL
),
-- Statements are reduced to what they need, so a hub's thousands of populations are one row.
needs AS MATERIALIZED (
    SELECT DISTINCT
        head_id,
        if(tail_kind = 'item', tail_id, head_id) AS tail_id,
        if(value_kind = 'item', value, head_id) AS value_id,
        if(value_kind = 'string', value, NULL) AS string
    FROM statements SEMI JOIN present ON head_id = item_id
),
tails AS MATERIALIZED (
    SELECT DISTINCT head_id, tail_id FROM needs SEMI JOIN present ON tail_id = item_id
),
-- A hub has thousands of tails, and a long article thousands of items. Each head is paired with whichever are fewer.
heads AS MATERIALIZED (
    SELECT document_id, head_id, tail_count <= item_count AS has_fewer_tails
    FROM (SELECT *, count(*) OVER (PARTITION BY document_id) AS item_count FROM present)
    JOIN (SELECT head_id, count(*) AS tail_count FROM tails GROUP BY head_id) ON head_id = item_id
),
pairs_by_tails AS MATERIALIZED (
    SELECT document_id, head_id, tail_id FROM heads JOIN tails USING (head_id) WHERE has_fewer_tails
),
pairs_by_items AS MATERIALIZED (
    SELECT document_id, head_id, item_id AS tail_id FROM heads JOIN present USING (document_id) WHERE NOT has_fewer_tails
),
-- Materialised, or the planner may join on the head alone and meet every statement of a hub in every article.
pairs AS MATERIALIZED (
    FROM pairs_by_tails SEMI JOIN present ON present.document_id = pairs_by_tails.document_id AND item_id = tail_id
    UNION ALL
    FROM pairs_by_items SEMI JOIN tails USING (head_id, tail_id)
),
passed AS (
    SELECT document_id, list_sort(list_distinct(list(string))) AS strings
    FROM pairs
    JOIN needs USING (head_id, tail_id)
    SEMI JOIN present ON present.document_id = pairs.document_id AND present.item_id = value_id
    GROUP BY document_id
),
named AS (
    SELECT document_id, list_sort(list({start: start, stop: stop, value: item_id, source: source, closeness: closeness})) AS named
    FROM links SEMI JOIN passed USING (document_id)
    GROUP BY document_id
)
SELECT document_id, coalesce(named, []) AS named, strings
FROM passed LEFT JOIN named USING (document_id)
ORDER BY document_id
