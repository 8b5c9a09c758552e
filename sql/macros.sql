-- A shuffle that depends on the seed alone. DuckDB's own hash() may change between its releases.
CREATE MACRO shuffled(key) AS md5(getvariable('seed') || ':' || key);

-- An id or a name as a dataset's recipe has it, so that it publishes none that the dataset lacks.
CREATE MACRO hashed(key) AS 'md5:' || md5(key);

CREATE MACRO is_hashed(key) AS regexp_full_match(key, 'md5:[0-9a-f]{32}');
