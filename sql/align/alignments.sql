-- One row per fact whose head, tail and value have three separate mentions in one sentence, with the best three.
WITH located AS (
    SELECT sentence_id, mentions AS mention FROM mentions
),
reachable AS MATERIALIZED (
    SELECT statement_id, head_id, relation_id, tail_kind, tail_id, qualifier_id, value_kind, value
    FROM qualified SEMI JOIN mentions ON head_id = mentions.value
),
-- Materialised, or the planner may join on the head alone and meet every statement of a hub in every sentence.
pairs AS MATERIALIZED (
    SELECT
        sentence_id,
        heads.mention AS head,
        tails.mention AS tail,
        heads.mention.value AS head_id,
        join_key(tails.mention.kind, tails.mention.value) AS tail_key
    FROM (FROM located SEMI JOIN reachable ON mention.value = head_id WHERE mention.kind = 'item') AS heads
    JOIN located AS tails USING (sentence_id)
    WHERE apart(heads.mention, tails.mention)
),
triples AS (
    SELECT reachable.*, pairs.sentence_id, head, tail, mention AS mentioned
    FROM pairs
    JOIN reachable ON pairs.head_id = reachable.head_id AND tail_key = join_key(tail_kind, tail_id)
    JOIN located USING (sentence_id)
    WHERE stands_for(tail.kind, tail.value, tail_kind, tail_id)
        AND stands_for(mention.kind, mention.value, value_kind, value)
        AND apart(mention, head)
        AND apart(mention, tail)
),
facts AS (
    SELECT
        left(sha256(concat_ws(chr(10), title, text, head_id, relation_id, tail_id, qualifier_id, value)), 20) AS fact_id,
        count(DISTINCT qualifier_id) OVER (PARTITION BY sentence_id, statement_id) AS qualifiers_met,
        *
    FROM triples JOIN sentences USING (sentence_id)
)
SELECT
    fact_id, title, sentence_id, text AS sentence, statement_id,
    head_id, head.text AS head_text, [head.start, head.stop] AS head_span,
    relation_id,
    tail_id, tail.text AS tail_text, [tail.start, tail.stop] AS tail_span, tail_kind,
    qualifier_id,
    value, mentioned.text AS value_text, [mentioned.start, mentioned.stop] AS value_span, value_kind
FROM facts
QUALIFY row_number() OVER (
    PARTITION BY fact_id
    ORDER BY
        -- A date of birth or death, or one that is worded as the other end of a period, is the last resort.
        coalesce(mentioned.role = 'life' OR (mentioned.role, qualifier_id) IN (('start', 'P582'), ('end', 'P580')), false),
        ends_with(mentioned.value, 'X'),
        len(list_filter([head.role, tail.role, mentioned.role], lambda role: role IN ('oblique', 'aside'))),
        -- The whole date before its year alone, and a year in full before the end of "1985–86".
        value_kind = 'time' AND length(mentioned.value) < length(value),
        value_kind = 'time' AND length(mentioned.text) < 3,
        head.source = 'spacy' OR tail.source = 'spacy' OR mentioned.source = 'spacy',
        tokens_between(head, tail) + tokens_between(tail, mentioned),
        tail.start - tail.stop,
        qualifiers_met DESC,
        facts.start, head, tail, mentioned, statement_id
) = 1
ORDER BY title, facts.start, head_span, tail_span, value_span, fact_id
