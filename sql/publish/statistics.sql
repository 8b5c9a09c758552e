-- One row: the figures of the paper's table 5 for one split's file, and its labels with their counts.
WITH lines AS (
    SELECT
        count(*) AS sentences,
        count(*) FILTER (len(relations) = 0) AS negatives,
        round(coalesce(avg(len(tokens)), 0), 2) AS words_per_sentence
    FROM written_lines($files)
),
entities AS (
    SELECT
        count(DISTINCT words(tokens, entity.span)) AS entities,
        round(coalesce(avg(entity.span[2] - entity.span[1]), 0), 2) AS words_per_entity
    FROM (SELECT tokens, unnest(entities) AS entity FROM written_lines($files))
),
facts AS (
    SELECT
        count(*) AS facts,
        count(DISTINCT wording) AS distinct_facts,
        histogram(relation) AS relations,
        histogram(qualifier) AS qualifiers
    FROM written_facts($files)
)
FROM lines, entities, facts
