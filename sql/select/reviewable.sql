-- One row per fact that a reviewer can be shown. No verdict has had a say yet, so none changes what is offered.
-- In dev and test these are all the facts, even rejected ones, of each sentence that only its labels keep out.
CREATE TABLE offers_for_review AS
WITH placed AS (
    SELECT
        selection.* EXCLUDE (split),
        coalesce(article_splits.split, 'train') AS split,
        selection.split IS NOT NULL AND coalesce(dropped IN ('rare relation', 'rare qualifier', 'label not in train'), true) AS is_in_split,
        is_in_split OR dropped = 'duplicate' OR dropped LIKE 'incomplete:%' AS is_kept,
        sentences.incomplete AS is_damaged
    FROM selection
    JOIN sentences USING (sentence_id)
    LEFT JOIN article_splits ON article_splits.document_id = selection.document_id
    WHERE is_chosen('relations', relation_id) AND is_chosen('qualifiers', qualifier_id)
        AND dropped IS DISTINCT FROM 'stated with a qualifier'
),
claimed AS (
    SELECT key FROM owners WHERE split = 'train' AND (kind = 'sentence' OR NOT getvariable('shared_statements'))
),
held_out_lines AS (
    SELECT line, split, bool_or(is_in_split) AS is_unverified
    FROM placed
    WHERE split <> 'train' AND document_id NOT IN (FROM taught)
    GROUP BY line, split
    HAVING is_unverified OR (
        getvariable('splits_from') IS NULL AND (split = 'dev' OR getvariable('test_after') IS NULL)
        AND bool_and(
            (is_kept OR dropped LIKE 'unstated%') AND NOT is_damaged
            AND wording NOT IN (FROM claimed) AND NOT (is_kept AND statement IN (FROM claimed))
        )
    )
    QUALIFY row_number() OVER (PARTITION BY line ORDER BY is_unverified DESC, split) = 1
),
chosen AS (
    FROM placed JOIN held_out_lines USING (line, split)
    WHERE document_id NOT IN (FROM taught)
    UNION ALL BY NAME
    SELECT *, false AS is_unverified
    FROM placed
    WHERE split = 'train' AND NOT is_damaged
        AND wording NOT IN (SELECT wording FROM placed SEMI JOIN held_out_lines USING (line))
)
SELECT
    fact_id, line, sentence_id, split, is_kept, is_unverified,
    row_number() OVER (
        PARTITION BY line, head_span, relation_id, tail_span, qualifier_id, value_span
        ORDER BY is_in_split DESC, is_kept DESC, dropped = 'duplicate', score DESC, fact_id
    ) = 1 AS is_first
FROM chosen;
