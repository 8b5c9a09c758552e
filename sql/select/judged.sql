-- With --verified, dev and test are the correct facts of the sentences in which every fact that matters is settled,
-- whether the verifier kept it, rejected it, or a reviewer wrote it. A verdict on other spans than today's is none.
CREATE VIEW under_review AS FROM offers_for_review WHERE split <> 'train';

-- A written fact joins the nearest term of its triplet that lacks its qualifier, as an end joins its start.
CREATE TABLE additions_placed AS
WITH siblings AS (
    SELECT selection.*, list(qualifier_id) OVER (PARTITION BY line, head_span, relation_id, tail_span, term) AS qualifier_ids
    FROM selection SEMI JOIN (FROM verdicts WHERE label = 'correct') AS verdicts ON is_about(verdicts, selection)
)
SELECT
    additions.*, first_sentences.sentence_id, first_sentences.split,
    coalesce(
        (
            SELECT arg_min(term, (abs(siblings.value_span[1] - additions.value_span[1]), term))
            FROM siblings
            WHERE (siblings.line, siblings.head_span, siblings.relation_id, siblings.tail_span)
                    = (additions.line, additions.head_span, additions.relation_id, additions.tail_span)
                AND NOT list_contains(qualifier_ids, additions.qualifier_id)
        ),
        1 + first_sentences.last_term
    ) AS term
FROM additions
JOIN (
    SELECT under_review.line, min(under_review.sentence_id) AS sentence_id, min(under_review.split) AS split, max(term) AS last_term
    FROM under_review JOIN selection USING (fact_id)
    GROUP BY ALL
) AS first_sentences USING (line)
ANTI JOIN selection USING (fact_id);

INSERT INTO selection BY NAME
SELECT *, false AS is_inherited, 'duplicate' AS dropped FROM as_selection('additions_placed');

-- One row per fact as a reader sees it. Those that read the same share their verdict, and the first stands for all.
CREATE TABLE findings AS
SELECT
    arg_min(selection.fact_id, place) AS fact_id, line, min(offers.split) AS split, max(label) AS label,
    bool_or(is_kept OR annotators IS NOT NULL) AS matters,
    arg_min(dropped, place) AS dropped, max(incomplete) AS incomplete,
    list_distinct(flatten(list(annotators) FILTER (annotators IS NOT NULL))) AS annotators
FROM (
    SELECT fact_id, split, is_kept, if(is_first, 1, 3) AS place FROM under_review
    UNION ALL
    SELECT fact_id, split, true, 2 FROM additions_placed
) AS offers
JOIN selection USING (fact_id)
LEFT JOIN verdicts ON is_about(verdicts, selection)
GROUP BY line, head_span, relation_id, tail_span, qualifier_id, value_span;

UPDATE selection SET dropped = 'not judged'
WHERE dropped IS NULL AND split <> 'train' AND fact_id NOT IN (SELECT fact_id FROM findings);

UPDATE selection
SET dropped = outcomes.reason, split = outcomes.split, incomplete = outcomes.still_incomplete
FROM (
    WITH lines AS (
        SELECT
            line,
            bool_or(label IS NULL AND matters) AS is_open,
            -- Verdicts complete a sentence in which the verifier was unsure. Any other needs a person to confirm it complete.
            if(
                bool_and(label IS NOT NULL) AND (line IN (FROM confirmed) OR max(incomplete) = 'the verifier is unsure of a fact'),
                NULL,
                max(incomplete)
            ) AS still_incomplete
        FROM findings
        GROUP BY line
    )
    SELECT
        fact_id, split, still_incomplete,
        CASE
            WHEN label <> 'correct' THEN 'judged ' || label
            WHEN line IN (FROM flagged) THEN 'flagged by a reviewer'
            WHEN is_open THEN 'not judged'
            WHEN still_incomplete IS NOT NULL THEN 'incomplete: ' || still_incomplete
        END AS reason
    FROM findings JOIN lines USING (line)
    WHERE label = 'correct' OR matters AND coalesce(dropped, '') NOT LIKE 'unstated%'
) AS outcomes
WHERE selection.fact_id = outcomes.fact_id;

-- What reviewers brought in is now held out for good, unless another split had it first.
INSERT INTO owners SELECT kind, key, min(split) FROM uses ANTI JOIN owners USING (kind, key) GROUP BY ALL;
