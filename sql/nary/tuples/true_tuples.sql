-- One row per relation and fitting tuple of which Wikidata has every statement. Each join is on all the items that a
-- statement has. A shared item that is no argument is looked up from the argument with the fewest: a director's dozen
-- films, and not a genre's hundred thousand.
WITH asked AS MATERIALIZED (
    SELECT relation, item_ids, statement, arguments_in(slots, item_ids) AS arguments
    FROM (SELECT DISTINCT relation, item_ids FROM fitting_tuples) JOIN patterns USING (relation)
),
relevant AS MATERIALIZED (
    SELECT statement, arguments, link, links FROM matches SEMI JOIN asked USING (statement, arguments)
),
rarest AS MATERIALIZED (
    SELECT relation, item_ids, statement, arguments
    FROM asked JOIN (SELECT DISTINCT statement, arguments, links FROM relevant) USING (statement, arguments)
    QUALIFY row_number() OVER (PARTITION BY relation, item_ids ORDER BY links, statement) = 1
),
needed AS MATERIALIZED (
    SELECT relation, item_ids, link, asked.statement, asked.arguments
    FROM rarest JOIN relevant USING (statement, arguments) JOIN asked USING (relation, item_ids)
),
linked AS (
    SELECT relation, item_ids, min(statement) AS first_statement
    FROM needed LEFT JOIN relevant USING (statement, arguments, link)
    GROUP BY relation, item_ids, link
    HAVING count(links) = count(*)
)
SELECT DISTINCT * FROM linked ORDER BY ALL
