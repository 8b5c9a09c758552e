-- One row per title that an article of this part links to, and that leads to an item.
SELECT title, item_id
FROM titles SEMI JOIN (SELECT unnest(links).title AS title FROM articles) USING (title)
ORDER BY title
