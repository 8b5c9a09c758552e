-- One row per aligned fact, with its term. The facts of one head, relation and tail in a sentence that have the same
-- term belong together: a start, its own end, and what else their statement says. A plain fact is alone in its term.
SELECT
    fact_id, document_id, sentence_id, sentence, statement_id,
    head_id, head.text AS head_text, [head.start, head.stop] AS head_span,
    relation_id,
    tail_id, tail.text AS tail_text, [tail.start, tail.stop] AS tail_span, tail_kind,
    qualifier_id, bound,
    value, mentioned.text AS value_text, value_kind,
    if(qualifier_id IS NULL, NULL, [mentioned.start, mentioned.stop]) AS value_span,
    head.closeness AS head_closeness, tail_closeness, value_closeness,
    coalesce(term, 1)::INTEGER AS term
FROM placements LEFT JOIN terms USING (fact_id)
ORDER BY document_id, sentence_start, head_span, tail_span, value_span, fact_id
