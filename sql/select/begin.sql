-- One row per aligned fact. Each later step gives a reason in `dropped` to some of the rows that have none yet.
CREATE TABLE selection AS
SELECT
    alignments.*,
    relations.name AS relation,
    qualifiers.name AS qualifier,
    md5(array_to_string(tokens, ' ')) AS wording,
    if(incomplete, 'sentence lost a template or formula', NULL) AS dropped,
    NULL::VARCHAR AS split
FROM alignments
JOIN sentences USING (sentence_id)
JOIN properties AS relations ON relations.property_id = relation_id
JOIN properties AS qualifiers ON qualifiers.property_id = qualifier_id;

CREATE VIEW kept AS FROM selection WHERE dropped IS NULL;
