-- One row per aligned fact. Each later step gives a reason in `dropped` to some of the rows that have none yet,
-- first the files of filters/ in the order of their names. reasons.toml explains the reasons to users.
CREATE TABLE selection AS
SELECT
    alignments.* REPLACE (coalesce(first_fact_id, alignments.fact_id) AS fact_id),
    title,
    section,
    relations.name AS relation,
    qualifiers.name AS qualifier,
    score,
    md5(array_to_string(tokens, ' ')) AS line,
    wording_of(sentence) AS wording,
    statement_of(head_id, relation_id, tail_kind, tail_id) AS statement,
    inherited.key IS NOT NULL AS is_inherited,
    alignments.document_id IN (FROM held_out) AND wording_of(sentence) IN (FROM held_out) AS was_held_out,
    CASE
        WHEN getvariable('verify') = 'none' OR is_inherited THEN NULL
        WHEN score < getvariable('threshold') THEN 'unstated: ' || scores.reason
        WHEN sentences.incomplete THEN 'sentence lost a template or formula'
    END AS dropped,
    NULL::VARCHAR AS incomplete,
    NULL::VARCHAR AS split
FROM alignments
JOIN sentences USING (sentence_id)
JOIN properties AS relations ON relations.property_id = relation_id
LEFT JOIN properties AS qualifiers ON qualifiers.property_id = qualifier_id
JOIN scores USING (fact_id)
LEFT JOIN renamed USING (fact_id)
LEFT JOIN inherited ON key = fact_of(sentence, head_id, relation_id, tail_id, qualifier_id, value);

CREATE VIEW kept AS FROM selection WHERE dropped IS NULL;

-- One row per plain fact whose triplet is kept with a qualifier in the same sentence, by its ids or by its words.
CREATE VIEW superseded_facts AS
SELECT plain.fact_id
FROM (FROM selection WHERE qualifier_id IS NULL) AS plain
SEMI JOIN (FROM kept WHERE qualifier_id IS NOT NULL) AS qualified
    ON plain.line = qualified.line AND plain.relation_id = qualified.relation_id
    AND (
        (plain.head_id, plain.tail_id) = (qualified.head_id, qualified.tail_id)
        OR (plain.head_span, plain.tail_span) = (qualified.head_span, qualified.tail_span)
    );

-- One row per fact that --test-after puts in the test split: its own date is later, or it has none and all its
-- statement's dates are.
CREATE TABLE recent AS
WITH beginnings AS (
    SELECT statement_id, min(first_day(value)) AS began
    FROM statements SEMI JOIN selection USING (statement_id)
    WHERE value_kind = 'time' AND getvariable('test_after') IS NOT NULL
    GROUP BY statement_id
)
SELECT fact_id
FROM selection LEFT JOIN beginnings USING (statement_id)
WHERE CASE WHEN value_kind = 'time' THEN first_day(value) WHEN tail_kind = 'time' THEN first_day(tail_id) ELSE began END
    > getvariable('test_after')::VARCHAR;
