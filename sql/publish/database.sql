-- The tables of hyperred.duckdb, which is attached as `build`. comments.sql describes them.
-- Whatever else it holds is the user's, and stays. The last tables go first, so that the new ones take their space.
DROP TABLE IF EXISTS build.articles;
DROP TABLE IF EXISTS build.sentences;
DROP TABLE IF EXISTS build.mentions;
DROP TABLE IF EXISTS build.aligned_facts;
DROP TABLE IF EXISTS build.facts;
DROP TABLE IF EXISTS build.offered;
DROP TABLE IF EXISTS build.negatives;
DROP TABLE IF EXISTS build.properties;
DROP TABLE IF EXISTS build.items;
DROP TABLE IF EXISTS build.statements;
DROP TABLE IF EXISTS build.unmentioned_items;
DROP TABLE IF EXISTS build.row_outcomes;
CHECKPOINT build;

CREATE TABLE build.articles AS SELECT page_id, revision_id, title, item_id, text, document_id, url FROM articles;

CREATE TABLE build.sentences AS FROM sentences;

CREATE TABLE build.mentions AS FROM mentions;

CREATE TABLE build.aligned_facts AS FROM aligned_facts;

CREATE TABLE build.facts AS FROM facts;

CREATE TABLE build.offered AS FROM offered;

CREATE TABLE build.negatives AS FROM negatives;

CREATE TABLE build.properties AS FROM properties;

CREATE TABLE build.items AS
FROM lexicon SEMI JOIN (
    SELECT item_id FROM links UNION SELECT item_id FROM articles UNION SELECT value FROM mentions WHERE kind = 'item'
) USING (item_id);

CREATE TABLE build.statements AS FROM statements SEMI JOIN build.items ON head_id = item_id;

CREATE TABLE build.unmentioned_items AS
FROM lexicon
ANTI JOIN build.items USING (item_id)
SEMI JOIN (
    SELECT unnest([tail_id, value]) AS item_id FROM build.statements
    UNION SELECT unnest([head_id, tail_id, value_id]) FROM graph_rows
) USING (item_id);
