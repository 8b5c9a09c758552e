-- A quantity's unit must be one that its mention can have. A bare number passes only where no unit is expected.
-- A number in a user's graph that gives no unit may have any.
CREATE MACRO unit_agrees(mention, unit) AS unit IS NOT DISTINCT FROM 'any' OR if(
    len(mention.units) > 0,
    list_contains(mention.units, coalesce(unit, getvariable('no_unit'))),
    NOT list_contains(getvariable('units_to_write')::VARCHAR[], coalesce(unit, getvariable('no_unit')))
        AND coalesce(starts_with(unit, 'Q'), true)  -- a unit with a name for its id, such as 'milligram per day'
);

-- The first and the last month of a day, a month, a quarter such as '2018-Q4' or a half such as '2018-H1'.
-- They are NULL for a fiscal year and its parts, which may begin in any month.
CREATE MACRO last_month(time) AS
    CASE time[6]
        WHEN 'Q' THEN 3 * try_cast(time[7] AS INTEGER)
        WHEN 'H' THEN 6 * try_cast(time[7] AS INTEGER)
        ELSE try_cast(time[6:7] AS INTEGER)
    END;
CREATE MACRO first_month(time) AS last_month(time) - CASE time[6] WHEN 'Q' THEN 2 WHEN 'H' THEN 5 ELSE 0 END;

-- Whether two times agree at the coarser of their precisions, so that one lies within the other.
CREATE MACRO times_agree(a, b) AS
    CASE
        WHEN starts_with(a, rtrim(b, 'X')) OR starts_with(b, rtrim(a, 'X')) THEN true
        WHEN left(a, 5) <> left(b, 5) THEN false
        WHEN a[6] IN ('Q', 'H') OR b[6] IN ('Q', 'H')
            THEN coalesce(first_month(a) <= last_month(b) AND first_month(b) <= last_month(a), false)
        ELSE false
    END;

-- Whether a mention stands for a statement's tail or value. An amount may be rounded, and a string of digits, such as a
-- series ordinal, is met by a number.
CREATE MACRO stands_for(mention, kind, stated, unit) AS
    CASE kind
        WHEN 'time' THEN mention.kind = 'time' AND times_agree(mention.value, stated)
        WHEN 'quantity' THEN mention.kind = 'quantity' AND unit_agrees(mention, unit)
            AND (mention.value = stated OR try_cast(stated AS DOUBLE) BETWEEN mention.rounds_from AND mention.rounds_to)
        WHEN 'string' THEN mention.kind IN ('string', 'quantity') AND mention.value = stated
        ELSE mention.kind = kind AND mention.value = stated
    END;

-- How close a mention is to what it stands for. A rounded figure has 0.9, less four times its relative error.
CREATE MACRO closeness_to(mention, stated) AS if(
    mention.kind = 'quantity' AND mention.value <> stated,
    round(0.9 - 4 * abs(try_cast(stated AS DOUBLE) / try_cast(mention.value AS DOUBLE) - 1), 4),
    mention.closeness
);

-- What a mention and a tail must share for `stands_for` to be worth testing: an equality lets the join use a hash.
-- Amounts share a band that is wider than any rounding, so a figure lies in two at most.
CREATE MACRO band(amount) AS 'amount ' || floor(20 * log10(abs(amount) + 1e-30));

CREATE MACRO join_key(kind, value) AS
    CASE kind WHEN 'time' THEN kind WHEN 'quantity' THEN band(try_cast(value AS DOUBLE)) ELSE value END;

CREATE MACRO join_keys(mention) AS
    list_distinct([join_key(mention.kind, mention.value), band(mention.rounds_from), band(mention.rounds_to)]);

-- Whether a date is worded as something else than its qualifier says: a birth or death, or the other end of a period.
CREATE MACRO misfits(mention, bound) AS
    coalesce(mention.role = 'life' OR (mention.role, bound) IN (('start', 'end'), ('end', 'start')), false);

CREATE MACRO apart(a, b) AS a.stop <= b.start OR b.stop <= a.start;

CREATE MACRO tokens_between(a, b) AS greatest(a.start - b.stop, b.start - a.stop);
