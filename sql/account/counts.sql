-- One row: the rows of a user's tables by what became of them, and what else the report says of them.
-- A row is kept if any of its facts is.
WITH written_rows AS (
    SELECT
        bool_or(outcome LIKE 'kept%') AS is_kept,
        bool_or(outcome = 'dropped') AS is_dropped,
        count(*) FILTER (outcome <> 'kept') AS missing_facts,
        bool_and(reason = 'no qualifier') AS has_no_qualifier,
        bool_or(
            outcome = 'never aligned' AND sentence IS NOT NULL AND coalesce(lacks, 'value') = 'value'
            OR reason IN ('unstated: qualifier not stated', 'rare qualifier')
        ) AS has_its_triplet
    FROM build.row_outcomes
    GROUP BY file, sheet, row
)
SELECT
    count(*) FILTER (is_kept) AS kept,
    count(*) FILTER (is_dropped AND NOT is_kept) AS dropped,
    count(*) FILTER (NOT is_dropped AND NOT is_kept) AS never_aligned,
    count(*) FILTER (is_kept AND missing_facts > 0) AS kept_in_part,
    count(*) FILTER (has_no_qualifier AND NOT is_kept) AS without_a_qualifier,
    count(*) FILTER (has_its_triplet AND NOT is_kept AND NOT getvariable('plain_facts')) AS plain_facts_could_add
FROM written_rows
