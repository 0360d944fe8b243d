-- A row that comes twice counts once.
CREATE TABLE pairs AS
SELECT * FROM staged_pairs
QUALIFY position = max(position) OVER (PARTITION BY pid1, qid1, pid2, context);

CREATE TABLE stated AS
SELECT pid1 AS property, coalesce(qid1, 0) AS value, pid2 AS consequent, count, probability
FROM pairs
WHERE context = 'item' AND pid1 <> pid2;

CREATE TABLE supports AS
SELECT property, value, greatest(round(arg_max(count / probability, (count, consequent)))::BIGINT, max(count)) AS support
FROM stated
GROUP BY ALL;

-- The table has no plain rules for a classifying property, but P31 -> b has the count of b -> P31.
CREATE TABLE rules AS
SELECT property, value, consequent, count FROM stated
UNION ALL
SELECT consequent, 0, property, count
FROM stated
WHERE value = 0
    AND consequent IN (SELECT property FROM supports GROUP BY property HAVING min(value) > 0);

-- With no rule of its own, a property has at least the count of any rule that leads to it. A classifying
-- one has about the sum over its classes.
CREATE TABLE antecedents AS
SELECT property, value, support, false AS estimated FROM supports
UNION ALL
SELECT property, 0, max(support)::BIGINT, true
FROM (
    SELECT consequent AS property, count AS support FROM stated
    UNION ALL
    SELECT property, sum(support) FROM supports WHERE value > 0 GROUP BY property
)
WHERE property NOT IN (SELECT property FROM supports WHERE value = 0)
GROUP BY property;
