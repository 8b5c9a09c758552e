-- One row per fact or negative sentence of one split, with those of identical sentences next to each other.
WITH mentioned AS (
    -- A fuzzy match is a guess until the verifier has kept a fact that uses it.
    SELECT sentence_id, list((value, start, stop)) AS mentions
    FROM mentions SEMI JOIN (FROM facts WHERE split = $split) USING (sentence_id)
    WHERE source <> 'loose'
    GROUP BY sentence_id
)
SELECT
    tokens, sentences.text, sentences.document_id, sentences.title, url, revision_id, sentences.section,
    fact_id, statement_id, head_id, relation_id, tail_id, qualifier_id, value,
    head_span, tail_span, value_span, relation, qualifier, term, lines.incomplete, coalesce(mentions, [])
FROM (FROM facts UNION ALL BY NAME FROM negatives) AS lines
JOIN sentences USING (sentence_id)
JOIN articles ON articles.document_id = sentences.document_id
LEFT JOIN mentioned USING (sentence_id)
WHERE split = $split
ORDER BY
    min((sentences.document_id, start)) OVER (PARTITION BY tokens),
    sentences.document_id, start, head_span, tail_span, value_span, fact_id
