-- Wikidata lacks most facts, so a sentence without an aligned one may well state one. The build's own sentences show
-- which words go with its facts: "served" with a dated one, "nominated" with one that has an item for its value.

-- One row per sentence and kind of value that it could give a fact. Any words can name an item that was not linked.
CREATE VIEW value_kinds AS
SELECT sentence_id, 'item' AS kind FROM sentences
UNION
SELECT sentence_id, kind FROM mentions WHERE kind <> 'item' AND role IS DISTINCT FROM 'life' AND value NOT LIKE '%X';

-- One row per word and kind of value that make a fact markedly likelier, or as likely as not, judged by at most 200,000 sentences.
CREATE TABLE cues AS
WITH sampled AS (
    SELECT sentence_id, text FROM sentences SEMI JOIN open_articles USING (document_id)
    WHERE getvariable('negatives') > 0 ORDER BY sentence_id LIMIT 200000
),
examples AS MATERIALIZED (
    SELECT kind, text, ((sentence_id, kind) IN (SELECT (sentence_id, coalesce(value_kind, 'item')) FROM kept))::INTEGER AS has_fact
    FROM sampled JOIN value_kinds USING (sentence_id)
),
usual AS (
    SELECT kind, avg(has_fact) AS share FROM examples GROUP BY kind
)
SELECT kind, word
FROM (SELECT kind, has_fact, unnest(words_of(text)) AS word FROM examples) JOIN usual USING (kind)
WHERE NOT regexp_matches(word, '^\d+$')
GROUP BY kind, word, share
HAVING sum(has_fact) >= 3 AND avg(has_fact) >= least(greatest(1.5 * share, 0.15), 0.5)
UNION
-- Where few sentences align, the graph still shows how its tails are named: "President of …", "… Hall of Fame".
SELECT kind, word
FROM (
    SELECT kind, item_id, unnest([lower(regexp_extract(name, '^\pL+')), lower(regexp_extract(name, '\pL+$'))]) AS word
    FROM (
        SELECT DISTINCT value_kind AS kind, tail_id AS item_id
        FROM statements SEMI JOIN kept USING (relation_id, qualifier_id)
        WHERE value_kind <> 'item' AND getvariable('negatives') > 0
    )
    JOIN lexicon USING (item_id)
)
WHERE length(word) > 3
GROUP BY kind, word
HAVING count(DISTINCT item_id) >= 3;
