-- One row per title that leads to an item: by the item's own sitelink, or else through one or two redirects.
WITH sitelinks AS (
    SELECT title, item_id, 0 AS hops FROM items WHERE title IS NOT NULL
),
once AS (
    SELECT redirects.title, item_id, 1 AS hops FROM redirects JOIN sitelinks ON sitelinks.title = target
),
twice AS (
    SELECT redirects.title, item_id, 2 AS hops FROM redirects JOIN once ON once.title = target
)
SELECT title, item_id
FROM (FROM sitelinks UNION ALL FROM once UNION ALL FROM twice)
QUALIFY row_number() OVER (PARTITION BY title ORDER BY hops, item_id) = 1
ORDER BY title
