-- One row per relation and cause, of the facts that one dataset has and the other lacks, with some examples.
WITH lacking AS (
    -- A fact may align in several sentences of a document. The one that came nearest to the dataset counts.
    SELECT
        key,
        bool_or(dropped IS NULL) AS is_kept,
        arg_min(dropped, (dropped LIKE 'unstated%', dropped)) AS reason
    FROM keyed('lacking_aligned_facts')
    GROUP BY key
),
changed AS MATERIALIZED (
    SELECT facts.*, reason
    FROM keyed('having_aligned_facts') AS facts LEFT JOIN lacking USING (key)
    WHERE dropped IS NULL AND is_kept IS NOT TRUE
    QUALIFY row_number() OVER (PARTITION BY key ORDER BY fact_id) = 1
),
in_both_graphs AS (
    SELECT key FROM changed SEMI JOIN lacking_statement_records USING (head_id, relation_id, tail_id, qualifier_id, value)
    UNION
    SELECT key FROM changed SEMI JOIN lacking_edges USING (head_id, relation_id, tail_id) WHERE qualifier_id IS NULL
),
documents AS (
    SELECT document_id, ours.text = theirs.text AS has_same_text
    FROM (FROM having_articles SEMI JOIN changed USING (document_id)) AS ours
    JOIN lacking_articles AS theirs USING (document_id)
),
explained AS (
    SELECT
        changed.*,
        CASE
            WHEN statement_id IS NULL OR reason LIKE 'unstated%' AND has_same_text OR regexp_matches(reason, '^(judged|flagged)')
                THEN 'another verdict'
            WHEN reason NOT LIKE 'unstated%' THEN 'another selection'
            WHEN has_same_text IS NOT NULL AND key NOT IN (FROM in_both_graphs)
                THEN if($is_gain, 'new in the graph', 'no longer in the graph')
            WHEN has_same_text THEN if($is_gain, 'newly found', 'no longer found')
            ELSE if($is_gain, 'new in the text', 'no longer stated')
        END AS cause
    FROM changed LEFT JOIN documents USING (document_id)
)
SELECT
    relation,
    cause,
    count(*) AS facts,
    arg_min(
        {
            document_id: document_id, head: coalesce(name, head_text), relation: relation, tail: tail_text,
            qualifier: qualifier, value: value_text, sentence: sentence, dropped: reason
        },
        fact_id,
        $examples
    )
FROM explained LEFT JOIN having_items ON item_id = head_id
GROUP BY relation, cause
ORDER BY facts DESC, relation, cause
