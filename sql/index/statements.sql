-- One row per statement and qualifier value whose head an article can mention. With --plain-facts, each head, relation
-- and tail has one more, with no qualifier.
WITH triplets AS (
    SELECT head_id, relation_id, 'item' AS tail_kind, tail_id
    FROM edges
    WHERE NOT starts_with(relation_id, ':')  -- the type and the gender that --entities gives are no statements
    UNION ALL BY NAME
    FROM literal_edges
    UNION ALL BY NAME
    SELECT statement_id, head_id, relation_id, tail_kind, tail_id, tail_precision, tail_calendar, tail_unit
    FROM statement_records
),
unqualified_rows AS (
    SELECT head_id, relation_id, tail_id, min(statement_id) AS row_statement_id
    FROM graph_rows ANTI JOIN statement_records USING (statement_id)
    GROUP BY ALL
),
-- Wikidata's ids are read only for statements with qualifiers, so any other gets one that is made of its parts.
plain AS (
    SELECT
        coalesce(min(row_statement_id), min(statement_id), concat(head_id, '$', relation_id, '-', tail_id)) AS statement_id,
        head_id, relation_id, tail_kind, tail_id, tail_unit,
        max(tail_precision) AS tail_precision,
        min(tail_calendar) AS tail_calendar
    FROM triplets LEFT JOIN unqualified_rows USING (head_id, relation_id, tail_id)
    WHERE getvariable('plain_facts')
    GROUP BY head_id, relation_id, tail_kind, tail_id, tail_unit
)
SELECT DISTINCT records.*
FROM (FROM statement_records UNION ALL BY NAME FROM plain) AS records SEMI JOIN lexicon ON head_id = item_id
ORDER BY head_id, statement_id, qualifier_id, value, relation_id, tail_id, tail_unit
