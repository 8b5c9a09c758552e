-- One row per copy of an article that gives way to a later revision, or an equal one, in another part of the input.
SELECT title, origin
FROM pages
GROUP BY title, origin
QUALIFY row_number() OVER (PARTITION BY title ORDER BY max(revision_id) DESC, origin) > 1
ORDER BY ALL
