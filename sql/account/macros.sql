-- What became of the statements of a graph. A build runs this for a user's rows, and `missing` for a subject's in Wikidata.
-- It needs align/macros.sql, and the tables `aligned_facts`, `sentences` and `mentions`.

-- What a part and its mention share. Unlike in alignment it tells years apart, since a pair here may have only one name.
CREATE TEMP MACRO part_key(kind, value) AS
    if(kind = 'time', 'year ' || regexp_extract(value, '^-?\w+'), join_key(kind, value));

-- A mention without a unit fits any, so that a miss is never put down to a number that is there.
CREATE TEMP MACRO is_part(mention, part) AS coalesce(
    stands_for(mention, part.kind, part.value, if(len(mention.units) = 0, 'any', coalesce(part.unit, 'any'))), false
);

-- The runs of capitalised words in a sentence, without some words that are spoken for.
CREATE TEMP MACRO names_in(text, taken) AS regexp_extract_all(
    regexp_replace(
        list_reduce(taken, lambda rest, words: replace(rest, words, '|'), text),
        '^(?:A|After|An|As|At|Before|Between|By|During|For|From|In|On|Since|The|Under|Until|With) ', ''
    ),
    '\p{Lu}(?:[\pL\pN&-]|\.\pL)*(?: (?:of |and |& )?[\p{Lu}\pN](?:[\pL\pN&-]|\.\pL)*)*'
);

-- One row per entry of `unaligned` that a sentence has all the parts of, or all but one, with the best such sentence.
-- An entry has a number, a relation's name, and `parts`: a list of role, kind, value, unit and name.
-- In Wikipedia, a sentence without the head is as a rule about someone else.
CREATE TEMP MACRO nearest_misses(unaligned, may_lack_its_head) AS TABLE
WITH parts AS MATERIALIZED (
    SELECT entry, relation, size, part, part_key(part.kind, part.value) AS key
    FROM (SELECT entry, relation, len(parts) AS size, unnest(parts) AS part FROM query_table(unaligned))
),
-- A sentence is worth a look if it has two parts of three, or one of two.
wanted_pairs AS MATERIALIZED (
    SELECT entry, one.key AS first_key, other.key AS second_key
    FROM parts AS one JOIN parts AS other USING (entry)
    WHERE if(one.size = 2, one.part.role = other.part.role, one.part.role < other.part.role)
),
keyed AS MATERIALIZED (
    SELECT DISTINCT sentence_id, key
    FROM (
        SELECT sentence_id, unnest(if(kind = 'time', [part_key(kind, value)], join_keys(mentions) || [value])) AS key
        FROM mentions
    )
    SEMI JOIN parts USING (key)
),
-- Pairs of mentions meet entries on both keys, and each brings few sentences, so that a hub's rows do not meet all of its sentences.
found_pairs AS MATERIALIZED (
    SELECT first_key, second_key, unnest(min(sentence_id, 25)) AS sentence_id
    FROM (SELECT sentence_id, one.key AS first_key, other.key AS second_key FROM keyed AS one JOIN keyed AS other USING (sentence_id))
    SEMI JOIN wanted_pairs USING (first_key, second_key)
    GROUP BY first_key, second_key
),
candidates AS MATERIALIZED (
    SELECT DISTINCT entry, sentence_id FROM wanted_pairs JOIN found_pairs USING (first_key, second_key)
),
compared AS (
    SELECT
        entry, sentence_id, relation, size, part,
        list(mentions.text) FILTER (is_part(mentions, part)) AS words,
        bool_or(mentions.kind = part.kind AND part.kind <> 'item') AS has_its_kind
    FROM candidates JOIN parts USING (entry) JOIN mentions USING (sentence_id)
    GROUP BY entry, sentence_id, relation, size, part
),
counted AS (
    SELECT
        entry, sentence_id, relation,
        any_value(part) FILTER (words IS NULL) AS lacking,
        bool_or(words IS NULL AND has_its_kind) AS has_a_rival,
        flatten(list(words) FILTER (words IS NOT NULL)) AS found
    FROM compared
    GROUP BY entry, sentence_id, relation, size
    HAVING count(words) >= size - 1
),
best AS MATERIALIZED (
    SELECT entry, sentence_id, document_id, text AS sentence, lacking, found
    FROM counted JOIN sentences USING (sentence_id)
    WHERE may_lack_its_head OR lacking.role IS DISTINCT FROM 'head'
    QUALIFY row_number() OVER (
        PARTITION BY entry
        ORDER BY
            lacking IS NOT NULL,
            lacking.role <> 'value',
            contains(lower(text), left(lower(relation), 5)) DESC,
            has_a_rival DESC,
            list_max(list_transform(names_in(text, found), lambda name: jaro_winkler_similarity(name, lacking.name))) DESC,
            sentence_id
    ) = 1
),
kept_values AS (
    SELECT sentence_id, list(value_text) AS spoken_for
    FROM aligned_facts SEMI JOIN best USING (sentence_id)
    WHERE dropped IS NULL AND value_kind <> 'item'
    GROUP BY sentence_id
),
-- In the place of a date stand the dates that no fact has. In that of an entity stand other names too, linked or not.
rivals AS (
    SELECT
        entry,
        list(text ORDER BY start) FILTER (kind = lacking.kind AND NOT list_contains(list_concat(found, spoken_for), text)) AS of_its_kind,
        list(text ORDER BY length(text) DESC, text) FILTER (kind = 'time') AS dates
    FROM best JOIN mentions USING (sentence_id) LEFT JOIN kept_values USING (sentence_id)
    GROUP BY entry
),
stand_ins AS (
    SELECT DISTINCT
        entry,
        lacking.name,
        unnest(list_concat(of_its_kind, if(lacking.kind IN ('item', 'string'), names_in(sentence, list_concat(found, dates)), []))) AS words
    FROM best JOIN rivals USING (entry)
    WHERE lacking IS NOT NULL
),
instead AS (
    SELECT entry, array_to_string(list(words ORDER BY jaro_winkler_similarity(words, name) DESC, words)[:3], '; ') AS instead
    FROM stand_ins
    GROUP BY entry
)
SELECT entry, document_id, sentence, lacking.role AS lacks, lacking.kind AS lacking_kind, instead
FROM best LEFT JOIN instead USING (entry);

-- What helps against a reason. Aliases and subjects can be given only for a user's own graph.
-- None begins with an option, since CSV output guards a leading hyphen with an apostrophe.
CREATE TEMP MACRO advice_on(reason, lacking_kind, instead, plain_facts_may_help, is_own_graph) AS CASE
    WHEN reason = 'no qualifier' THEN 'Build with --plain-facts.'
    WHEN reason LIKE 'unstated%' THEN 'If the sentence does state it, teach the verifier (annotate --teach), or lower --threshold.'
    WHEN reason LIKE 'rare %' THEN 'Lower --min-count.'
    WHEN reason LIKE 'statement: %' OR reason LIKE 'qualifier: %' THEN 'Mend the cell.'
    WHEN reason NOT LIKE '%its %' OR reason LIKE '%words' THEN NULL
    WHEN reason LIKE 'the best%' AND lacking_kind <> 'item' AND instead IS NOT NULL
        THEN 'The text may disagree with the graph: check the figure.'
    WHEN reason = 'the best sentence lacks its value' AND (lacking_kind <> 'item' OR NOT is_own_graph)
        THEN 'The sentence gives no such value.' || if(plain_facts_may_help, ' With --plain-facts, its triplet can be kept alone.', '')
    WHEN NOT is_own_graph OR (reason LIKE 'the best%' AND lacking_kind <> 'item') THEN NULL
    WHEN reason LIKE '%its head'
        THEN 'If a document calls it "we" or "the company", give that a subject. For another name, add an alias in --entities.'
    WHEN reason LIKE '%its parts%' THEN 'If a pronoun joins them, give the document a subject, and the entity a type or a gender.'
    ELSE 'If the text has another name for it, add an alias in --entities.'
END;

-- One row per entry of `entries`, which is a triplet with one qualifier or none, with what became of it.
-- `mentioned` has the items that some document mentions.
CREATE TEMP MACRO accounted(entries, mentioned, has_plain_facts, is_own_graph) AS TABLE
WITH listed AS MATERIALIZED (
    SELECT *, list_filter([
        {role: 'head', kind: 'item', value: head_id, unit: NULL::VARCHAR, name: head},
        {role: 'tail', kind: tail_kind, value: tail_id, unit: tail_unit, name: tail},
        {role: 'value', kind: value_kind, value: value_id, unit: value_unit, name: value}
    ], lambda part: part.value IS NOT NULL) AS parts
    FROM query_table(entries)
),
-- The fact that came nearest to the dataset. Any that is kept has the triplet, and a plain one has only that.
aligned AS MATERIALIZED (
    SELECT
        entry, fact.dropped, fact.document_id, fact.sentence, fact.score,
        fact.qualifier_id IS NULL AND listed.qualifier_id IS NOT NULL AS is_only_its_triplet
    FROM listed JOIN aligned_facts AS fact USING (head_id, relation_id, tail_id)
    WHERE (fact.qualifier_id IS NOT DISTINCT FROM listed.qualifier_id AND fact.value IS NOT DISTINCT FROM listed.value_id)
        OR (fact.dropped IS NULL AND (fact.qualifier_id IS NULL OR listed.qualifier_id IS NULL))
    QUALIFY row_number() OVER (
        PARTITION BY entry, is_only_its_triplet
        ORDER BY
            fact.dropped IS NOT NULL, fact.dropped IN ('duplicate', 'stated with a qualifier'), fact.score DESC, fact.fact_id
    ) = 1
),
own_facts AS (
    FROM aligned WHERE NOT is_only_its_triplet
),
unaligned AS MATERIALIZED (
    FROM listed ANTI JOIN own_facts USING (entry) WHERE unread IS NULL
),
unmentioned AS (
    SELECT entry, arg_min(part.role, part.role) AS role
    FROM (SELECT entry, unnest(parts) AS part FROM unaligned)
    WHERE part.kind = 'item' AND part.value NOT IN (SELECT item_id FROM query_table(mentioned))
    GROUP BY entry
),
with_a_kept_triplet AS (
    SELECT entry FROM unaligned SEMI JOIN (FROM aligned_facts WHERE dropped IS NULL) USING (head_id, relation_id, tail_id)
),
explained AS (
    SELECT
        listed.* EXCLUDE (parts),
        CASE
            WHEN own_facts.entry IS NOT NULL AND dropped IS NULL THEN 'kept'
            WHEN entry IN (SELECT entry FROM aligned WHERE is_only_its_triplet) THEN 'kept as a plain fact'
            WHEN own_facts.entry IS NOT NULL OR unread IS NOT NULL THEN 'dropped'
            ELSE 'never aligned'
        END AS outcome,
        CASE
            WHEN unread IS NOT NULL THEN unread
            WHEN own_facts.entry IS NOT NULL THEN dropped
            WHEN qualifier_id IS NULL AND NOT has_plain_facts THEN 'no qualifier'
            WHEN unmentioned.role IS NOT NULL THEN 'no document mentions its ' || unmentioned.role
            WHEN lacks IS NOT NULL THEN 'the best sentence lacks its ' || lacks
            WHEN misses.entry IS NOT NULL THEN 'its parts need the same words'
            ELSE 'no sentence brings its parts together'
        END AS reason,
        entry IN (SELECT entry FROM with_a_kept_triplet) AS has_a_kept_triplet,
        lacks, lacking_kind, instead, score,
        coalesce(own_facts.document_id, misses.document_id) AS document_id,
        coalesce(own_facts.sentence, misses.sentence) AS sentence
    FROM listed
    LEFT JOIN own_facts USING (entry)
    LEFT JOIN unmentioned USING (entry)
    LEFT JOIN nearest_misses('unaligned', is_own_graph) AS misses USING (entry)
)
SELECT
    * EXCLUDE (lacking_kind, has_a_kept_triplet),
    advice_on(reason, lacking_kind, instead, NOT has_plain_facts AND NOT has_a_kept_triplet, is_own_graph) AS advice
FROM explained;
