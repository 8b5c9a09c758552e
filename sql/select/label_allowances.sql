-- One row per kept fact and each of its labels.
CREATE VIEW label_uses AS
FROM (SELECT line, split, is_inherited, unnest(['relation ' || relation_id, 'qualifier ' || qualifier_id]) AS label FROM kept)
WHERE label IS NOT NULL;

-- One row per split and label, with its part of --max-per-label: the share of the label's facts that the split has.
WITH shares AS (
    SELECT
        split, label,
        count(*) / sum(count(*)) OVER same_label AS share,
        least(sum(count(*)) OVER same_label, getvariable('max_per_label')) AS cap
    FROM label_uses
    GROUP BY split, label
    WINDOW same_label AS (PARTITION BY label)
),
held_out_parts AS (
    SELECT *, if(split = 'train', 0, greatest(round(share * cap), 1)) AS part FROM shares
)
SELECT split, label, if(split = 'train', cap - sum(part) OVER (PARTITION BY label), part)::BIGINT
FROM held_out_parts
