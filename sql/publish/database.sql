-- The tables of hyperred.duckdb, which is attached as `build`. docs/data-format.md describes them.
CREATE TABLE build.articles AS SELECT page_id, revision_id, title, item_id, text FROM articles;

CREATE TABLE build.sentences AS FROM sentences;

CREATE TABLE build.mentions AS FROM mentions;

CREATE TABLE build.aligned_facts AS FROM aligned_facts;

CREATE TABLE build.facts AS FROM facts;

CREATE TABLE build.negatives AS FROM negatives;

CREATE TABLE build.properties AS FROM properties;

CREATE TABLE build.items AS
FROM lexicon SEMI JOIN (
    SELECT item_id FROM links UNION SELECT item_id FROM articles UNION SELECT value FROM mentions WHERE kind = 'item'
) USING (item_id);

CREATE TABLE build.statements AS FROM qualified SEMI JOIN build.items ON head_id = item_id;
