-- One row per fact or negative sentence of one split, with those of identical sentences next to each other.
SELECT
    tokens, sentences.text, sentences.title, revision_id,
    fact_id, statement_id, head_id, relation_id, tail_id, qualifier_id, value,
    head_span, tail_span, value_span, relation, qualifier
FROM (FROM facts UNION ALL BY NAME FROM negatives)
JOIN sentences USING (sentence_id)
JOIN articles ON articles.title = sentences.title
WHERE split = $split
ORDER BY
    min((sentences.title, start)) OVER (PARTITION BY tokens),
    sentences.title, start, head_span, tail_span, value_span, fact_id
