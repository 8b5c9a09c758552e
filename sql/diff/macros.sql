-- A fact in a document, whichever sentence has it and in whatever words.
CREATE MACRO key_of(document_id, head_id, relation_id, tail_id, qualifier_id, value) AS
    md5_number(concat_ws(chr(10), document_id, head_id, relation_id, tail_id, qualifier_id, value));

CREATE MACRO keyed(aligned_facts) AS TABLE
SELECT *, key_of(document_id, head_id, relation_id, tail_id, qualifier_id, value) AS key FROM query_table(aligned_facts);
