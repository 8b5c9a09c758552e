-- One row per fact whose head, tail and value have three separate mentions in one sentence, with the best three.
-- A plain fact has no value, and so only two.
WITH located AS MATERIALIZED (
    SELECT
        sentence_id,
        mentions AS mention,
        -- Both ends of a range are as far from a name as the range is, so that they choose the same one.
        {
            start: coalesce(period, start),
            stop: if(period IS NULL, stop, max(stop) OVER (PARTITION BY sentence_id, period))
        } AS extent
    FROM mentions
),
reachable AS MATERIALIZED (
    SELECT
        statement_id, head_id, relation_id, tail_kind, tail_id, tail_unit, qualifier_id, value_kind, value, value_unit,
        join_key(tail_kind, tail_id) AS tail_key,
        meaning AS bound  -- the end of a period that the qualifier gives
    FROM statements
    SEMI JOIN mentions ON head_id = mentions.value
    LEFT JOIN meanings ON id = qualifier_id AND meaning IN ('start', 'end')
),
tails AS MATERIALIZED (
    FROM (SELECT sentence_id, mention, unnest(join_keys(mention)) AS tail_key FROM located)
    SEMI JOIN reachable USING (tail_key)
),
-- Materialised, or the planner may join on the head alone and meet every statement of a hub in every sentence.
pairs AS MATERIALIZED (
    SELECT sentence_id, heads.mention AS head, tails.mention AS tail, heads.mention.value AS head_id, tail_key
    FROM (FROM located SEMI JOIN reachable ON mention.value = head_id WHERE mention.kind = 'item') AS heads
    JOIN tails USING (sentence_id)
    WHERE apart(heads.mention, tails.mention)
),
-- Likewise, or it may try every third mention with every pair before it looks for a statement.
stated AS MATERIALIZED (
    SELECT reachable.*, sentence_id, head, tail, closeness_to(tail, tail_id) AS tail_closeness
    FROM pairs JOIN reachable USING (head_id, tail_key)
    WHERE stands_for(tail, tail_kind, tail_id, tail_unit)
),
completed AS (
    SELECT stated.*, mention AS mentioned, extent, closeness_to(mention, value) AS value_closeness
    FROM (FROM stated WHERE qualifier_id IS NOT NULL) AS stated JOIN located USING (sentence_id)
    WHERE stands_for(mention, value_kind, value, value_unit)
        AND apart(mention, head)
        AND apart(mention, tail)
    UNION ALL BY NAME
    SELECT *, {start: tail.start, stop: tail.stop} AS extent, 1.0::DOUBLE AS value_closeness
    FROM stated
    WHERE qualifier_id IS NULL
),
-- A rounded figure stands only for the nearest of the amounts that it could.
triples AS (
    FROM completed
    QUALIFY (tail_kind <> 'quantity' AND value_kind IS DISTINCT FROM 'quantity') OR rank() OVER (
        PARTITION BY sentence_id, head, relation_id, tail.start, qualifier_id, mentioned.start
        ORDER BY tail_closeness + value_closeness DESC
    ) = 1
),
facts AS (
    SELECT
        left(sha256(concat_ws(chr(10), document_id, text, head_id, relation_id, tail_id, qualifier_id, value)), 20) AS fact_id,
        count(DISTINCT qualifier_id) OVER (PARTITION BY sentence_id, statement_id) AS qualifiers_met,
        *
    FROM triples JOIN sentences USING (sentence_id)
)
SELECT
    fact_id, document_id, sentence_id, facts.start AS sentence_start, text AS sentence, statement_id, qualifiers_met,
    list_sort(list_distinct(list(statement_id) OVER (PARTITION BY fact_id))) AS statement_ids,
    head_id, relation_id, tail_id, tail_kind, qualifier_id, bound, value, value_kind,
    head, tail, mentioned, tail_closeness, value_closeness
FROM facts
QUALIFY row_number() OVER (
    PARTITION BY fact_id
    ORDER BY
        misfits(mentioned, bound),
        ends_with(mentioned.value, 'X'),
        tail_closeness + value_closeness DESC,
        len(list_filter([head.role, tail.role, mentioned.role], lambda role: role IN ('oblique', 'aside'))),
        -- The whole date before its year alone, and a year in full before the end of "1985–86".
        value_kind = 'time' AND length(mentioned.value) < length(value),
        value_kind = 'time' AND length(mentioned.text) < 3,
        head.source = 'spacy' OR tail.source = 'spacy' OR mentioned.source = 'spacy',
        -- The head is the sentence's subject, which comes before its other names and a later clause's pronoun.
        head.source = 'loose',
        head.start,
        -- The tail lies on the shortest way from the head to the value, and nearest to the value.
        tokens_between(head, tail) + tail.stop - tail.start + tokens_between(tail, extent),
        tokens_between(tail, extent),
        tail.start - tail.stop,
        qualifiers_met DESC,
        facts.start, head, tail, mentioned, statement_id
) = 1
ORDER BY fact_id
