-- A sentence is incomplete when its labels visibly fall short of what it may state. A model that learns from it learns
-- to miss a fact, and one that is scored on it is marked wrong for finding it.
UPDATE selection
SET incomplete = incomplete_lines.reason
FROM (
    WITH stated AS (
        SELECT sentence_id, line, unnest([tail_span, value_span]) AS span
        FROM selection
        WHERE coalesce(dropped, '') NOT LIKE 'unstated%'
    ),
    found AS (
        SELECT line, 'the verifier is unsure of a fact' AS reason
        FROM selection ANTI JOIN superseded_facts USING (fact_id)
        WHERE score >= getvariable('unsure_from') AND score < greatest(getvariable('unsure_below'), getvariable('threshold'))
            AND is_chosen('relations', relation_id) AND is_chosen('qualifiers', qualifier_id)
        UNION ALL
        -- As where "from 1990 to 1995" has only its start labelled, or a second term of office has nothing.
        SELECT line, 'a period''s start or end is unlabelled'
        FROM mentions JOIN stated USING (sentence_id)
        WHERE role IN (SELECT bound FROM selection WHERE is_chosen('qualifiers', qualifier_id))
        GROUP BY line, start, stop
        HAVING NOT bool_or(span[1] < stop AND start < span[2])
    )
    SELECT line, min(reason) AS reason
    FROM found ANTI JOIN (FROM selection WHERE is_inherited) USING (line)
    WHERE getvariable('verify') <> 'none'
    GROUP BY line
) AS incomplete_lines
WHERE selection.line = incomplete_lines.line;

UPDATE selection SET dropped = 'incomplete: ' || incomplete
WHERE dropped IS NULL AND incomplete IS NOT NULL AND getvariable('complete_only');
