-- One row per page or article in `old`, with the columns that version 2 added. The address is the one that version 1 gave.
SELECT
    *,
    if(getvariable('is_sample'), NULL, 'https://en.wikipedia.org/wiki/' || list_reduce(
        ['/', ':', ',', '(', ')'],
        lambda address, mark: replace(address, url_encode(mark), mark),
        url_encode(replace(title, ' ', '_'))
    )) AS url,
    title AS subject,
    []::STRUCT(start BIGINT, heading VARCHAR)[] AS sections,
    title AS document_id
FROM old
