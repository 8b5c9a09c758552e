-- One row per article whose split is not drawn at random: --test-after wants it, it has a split already, or the verifier was
-- taught with it.
CREATE TABLE pinned AS
SELECT document_id, arg_min(split, precedence) AS split
FROM (
    SELECT document_id, 'test' AS split, 1 AS precedence FROM kept SEMI JOIN recent USING (fact_id)
    UNION ALL
    SELECT key, split, 2 FROM settled WHERE kind = 'article'
    UNION ALL
    SELECT key, 'train', 3 FROM taught
)
GROUP BY document_id;

-- One row per fact and thing that would leak if another split had it too.
CREATE VIEW uses AS
SELECT fact_id, document_id, line, split, unnest(['sentence', 'statement']) AS kind, unnest([wording, statement]) AS key FROM kept;

-- The most articles that go to one split together.
SET VARIABLE largest_group = (SELECT least(greatest(count(DISTINCT document_id) // 40, 4), 100) FROM kept);
