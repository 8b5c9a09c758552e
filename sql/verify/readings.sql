-- One row per aligned fact, with all that the rules read: its sentence and mentions, its head's dates of birth and
-- death, and the other relations that align with the same two mentions.
WITH listed AS (
    SELECT
        sentence_id,
        list({start: start, stop: stop, kind: kind, value: value, role: role} ORDER BY start, stop) AS mentions
    FROM mentions SEMI JOIN alignments USING (sentence_id)
    GROUP BY sentence_id
)
SELECT
    fact_id, tokens, mentions, head_span, tail_span, value_span, relation_id, qualifier_id, value_kind, value,
    list_filter([born, died], lambda time: time IS NOT NULL) AS life,
    list(relation_id) OVER (PARTITION BY sentence_id, head_span, tail_span) AS relations_of_pair
FROM alignments
JOIN sentences USING (sentence_id)
JOIN listed USING (sentence_id)
LEFT JOIN lexicon ON item_id = head_id
ORDER BY fact_id
