-- One row per reason why facts of a user's rows are missing, the commonest first, with a few of them.
SELECT
    reason,
    count(*) AS facts,
    arg_min(
        {
            source: concat_ws(', ', file, sheet, 'row ' || row),
            head: head, relation: relation, tail: tail, qualifier: qualifier, value: value,
            sentence: sentence, lacks: lacks, instead: instead, advice: advice
        },
        (sentence IS NULL, rowid),
        $most
    ) AS examples
FROM build.row_outcomes
WHERE outcome <> 'kept'
GROUP BY reason
ORDER BY facts DESC, reason
