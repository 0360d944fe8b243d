SELECT antecedent, consequent, sum(count)::BIGINT AS count
FROM partial_rules
GROUP BY ALL
ORDER BY antecedent, consequent;
