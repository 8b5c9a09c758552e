-- One row per fact to judge, in a seeded order of sentences, so that stopping early still leaves a random sample.
WITH candidates AS (
    -- What the long-tail filter dropped is judged too: with --verified, that filter runs after the judgements.
    SELECT
        aligned_facts.*,
        md5($seed || ':' || array_to_string(tokens, ' ')) AS turn,
        coalesce(dropped IN ('rare relation', 'rare qualifier', 'label not in train'), false) AS is_rare
    FROM aligned_facts JOIN sentences USING (sentence_id)
    WHERE split IN ('dev', 'test') AND (dropped IS NULL OR is_rare OR dropped = 'not judged' OR dropped LIKE 'judged %')
),
drawn AS (
    -- A sentence that someone has begun stays in the sample, whatever its size and seed are now.
    SELECT turn, bool_or(fact_id IN (SELECT unnest($judged::VARCHAR[]))) AS is_begun
    FROM candidates
    GROUP BY turn
    HAVING is_begun OR bool_or(NOT is_rare)
    QUALIFY is_begun OR row_number() OVER (ORDER BY is_begun DESC, turn) <= $sentences
)
SELECT
    fact_id, title, sentence, head_span, tail_span, value_span, head_text, tail_text, value_text,
    (relation_id, relation, relations.description), (qualifier_id, qualifier, qualifiers.description)
FROM candidates
SEMI JOIN drawn USING (turn)
JOIN properties AS relations ON relations.property_id = relation_id
JOIN properties AS qualifiers ON qualifiers.property_id = qualifier_id
ORDER BY turn, head_span, tail_span, value_span, fact_id
