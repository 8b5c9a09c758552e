-- One row per fact of one split, with the facts of identical sentences next to each other.
SELECT tokens, head_span, relation, tail_span, qualifier, value_span
FROM facts JOIN sentences USING (sentence_id)
WHERE split = $split
ORDER BY min((facts.title, start)) OVER (PARTITION BY tokens)
