-- The lines of splits' files, read back, so that no figure can disagree with them.
CREATE MACRO written_lines(files) AS TABLE
FROM read_json(
    files,
    format = 'newline_delimited',
    hive_partitioning = false,
    columns = {
        tokens: 'VARCHAR[]',
        entities: 'STRUCT(span INT[])[]',
        relations: 'STRUCT(head INT[], tail INT[], label VARCHAR, qualifiers STRUCT(span INT[], label VARCHAR)[])[]'
    }
);

CREATE MACRO words(tokens, span) AS array_to_string(tokens[span[1] + 1:span[2]], ' ');

-- One row per fact. Facts in the same words have the same `wording`. A plain fact's qualifier is NULL.
CREATE MACRO written_facts(files) AS TABLE
SELECT
    triplet.label AS relation,
    detail.label AS qualifier,
    (words(tokens, triplet.head), relation, words(tokens, triplet.tail), qualifier, words(tokens, detail.span)) AS wording
FROM (
    SELECT tokens, triplet, unnest(if(len(triplet.qualifiers) = 0, [NULL], triplet.qualifiers)) AS detail
    FROM (SELECT tokens, unnest(relations) AS triplet FROM written_lines(files))
);
