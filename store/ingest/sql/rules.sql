SELECT antecedent, consequent, sum(count)::BIGINT AS count
FROM partial_rules
WHERE antecedent >= $start AND antecedent < $end
GROUP BY ALL
ORDER BY antecedent, consequent;
