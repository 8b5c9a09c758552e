-- One row per title that leads to an item: by the item's own sitelink, or else through one or two redirects.
-- A user's graph has no sitelinks. There, a title leads to the only item of that name, or failing that of that alias.
WITH names AS (
    SELECT upper(name[1]) || name[2:] AS title, item_id, is_alias
    FROM (
        SELECT item_id, name, false AS is_alias FROM items
        UNION ALL
        SELECT item_id, unnest(aliases), true FROM items
    )
    WHERE getvariable('is_own_graph') AND name IS NOT NULL
    QUALIFY rank() OVER (PARTITION BY title ORDER BY is_alias) = 1
),
named AS (
    SELECT title, min(item_id) AS item_id FROM names GROUP BY title HAVING count(DISTINCT item_id) = 1
),
sitelinks AS (
    SELECT title, item_id, 0 AS hops FROM items WHERE title IS NOT NULL
    UNION ALL
    SELECT title, item_id, 0 FROM named
),
one_hop AS (
    SELECT redirects.title, item_id, 1 AS hops FROM redirects JOIN sitelinks ON sitelinks.title = target
),
two_hops AS (
    SELECT redirects.title, item_id, 2 AS hops FROM redirects JOIN one_hop ON one_hop.title = target
)
SELECT title, item_id
FROM (FROM sitelinks UNION ALL FROM one_hop UNION ALL FROM two_hops)
QUALIFY row_number() OVER (PARTITION BY title ORDER BY hops, item_id) = 1
ORDER BY title
