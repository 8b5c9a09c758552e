-- One row per head, relation and tail in a sentence, with its slots. A slot is a qualifier with the words for its
-- value. Facts that share one look the same, so they share a term. hyperred_build/pipeline/terms.py pairs them.
WITH slots AS (
    SELECT
        (sentence_id, head.start, head.stop, relation_id, tail.start, tail.stop) AS triplet,
        qualifier_id,
        bound,
        min(mentioned) AS mention,
        list(fact_id) AS fact_ids,
        first(statement_id ORDER BY qualifiers_met DESC, statement_id) AS likeliest,
        flatten(list(statement_ids)) AS all_statements
    FROM placements
    WHERE qualifier_id IS NOT NULL
    GROUP BY triplet, qualifier_id, bound, mentioned.start, mentioned.stop
)
SELECT list({
    fact_ids: fact_ids,
    slot: {
        qualifier: qualifier_id,
        bound: bound,
        start: mention.start,
        stop: mention.stop,
        date: if(mention.kind = 'time', mention.value, NULL),
        period: mention.period,
        is_misfit: misfits(mention, bound),
        statements: [likeliest] || all_statements
    }
})
FROM slots
GROUP BY triplet
