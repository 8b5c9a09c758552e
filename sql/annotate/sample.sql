-- One row per sentence to review, with its facts. The sample is in a seeded order, so that stopping early still leaves
-- a random one. To teach, it is facts of train in such an order: those that the verifier is least sure of teach no more.
WITH candidates AS (
    SELECT
        aligned_facts.* EXCLUDE (split),
        offered.* EXCLUDE (fact_id),
        md5(array_to_string(tokens, ' ')) AS line,
        md5($seed || ':' || array_to_string(tokens, ' ')) AS shuffle,
        fact_id IN (SELECT unnest($judged::VARCHAR[])) AS is_judged,
        relation_id IN (SELECT relation_id FROM facts WHERE split = 'train')
            AND coalesce(qualifier_id, '') IN (SELECT coalesce(qualifier_id, '') FROM facts WHERE split = 'train') AS has_known_labels
    FROM offered JOIN aligned_facts USING (fact_id) JOIN sentences USING (sentence_id)
    WHERE (offered.split = 'train') = $teaches
),
-- Facts that read the same are one question.
asked AS (
    SELECT *, bool_or(is_kept) OVER same_words AS looks_kept, if($teaches, fact_id, line) AS unit
    FROM candidates
    WINDOW same_words AS (PARTITION BY line, head_span, relation_id, tail_span, qualifier_id, value_span)
    QUALIFY row_number() OVER (same_words ORDER BY is_judged DESC, is_first DESC, fact_id) = 1
),
-- What someone has begun stays in the sample, whatever its size and seed are now.
drawn AS (
    SELECT unit, bool_or(is_judged OR line IN (SELECT unnest($read::VARCHAR[]))) AS is_begun,
        min(if($teaches, md5($seed || ':' || fact_id), shuffle)) AS position
    FROM asked
    GROUP BY unit
    HAVING is_begun OR $teaches OR bool_or(has_known_labels)
    QUALIFY is_begun OR row_number() OVER (ORDER BY is_begun DESC, position, unit) <= $size
),
mentioned AS (
    -- Words that are both a year and a number are taken for the year.
    SELECT
        sentence_id,
        list(([start, stop], kind, value) ORDER BY kind <> 'time', source = 'loose', kind, value) AS mentions
    FROM mentions SEMI JOIN (FROM asked SEMI JOIN drawn USING (unit)) USING (sentence_id)
    GROUP BY sentence_id
)
SELECT
    line, min(title), arg_min(sentence, fact_id), bool_or(is_unverified), arg_min(mentions, fact_id),
    list(
        (
            fact_id, looks_kept,
            ((head_span, 'item', head_id), (tail_span, tail_kind, tail_id), (value_span, value_kind, value)),
            relation_id, qualifier_id
        )
        ORDER BY tail_span, relation_id, head_span, value_span, qualifier_id
    )
FROM asked JOIN drawn USING (unit) JOIN mentioned USING (sentence_id)
GROUP BY line
ORDER BY min(position)
