-- One row per fact that report.html shows. Pairs of labels, and reasons for a drop, take turns, so that rare ones are
-- seen too. A fact's id is a hash, which makes the least ids a random sample that needs no sorting of the table.
WITH groups AS (
    SELECT dropped IS NULL AS is_kept, count(*) AS size, min(fact_id, $most) AS ids
    FROM aligned_facts
    GROUP BY is_kept, coalesce(dropped, concat(relation_id, qualifier_id))
),
picks AS (
    SELECT fact_id, is_kept, row_number() OVER (PARTITION BY is_kept ORDER BY turn, size DESC, fact_id) AS place
    FROM (SELECT is_kept, size, unnest(ids) AS fact_id, generate_subscripts(ids, 1) AS turn FROM groups)
    QUALIFY place <= $most
)
SELECT
    aligned_facts.title, url, sentence, head_span, tail_span, value_span, relation, qualifier, split, dropped,
    coalesce(heads.name, head_text) AS head,
    coalesce(tails.name, tail_text) AS tail,
    coalesce(value_items.name, value_text) AS value,
    -- Rounded down, so that no dropped fact seems to reach the threshold.
    floor(score::DECIMAL(7, 6) * 100)::DOUBLE / 100 AS score
FROM aligned_facts
JOIN picks USING (fact_id)
JOIN articles USING (document_id)
LEFT JOIN lexicon AS heads ON heads.item_id = head_id
LEFT JOIN lexicon AS tails ON tails.item_id = if(tail_kind = 'item', tail_id, NULL)
LEFT JOIN lexicon AS value_items ON value_items.item_id = if(value_kind = 'item', aligned_facts.value, NULL)
ORDER BY is_kept DESC, place
