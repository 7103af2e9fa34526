UNWIND $nodes AS node
MATCH (s) WHERE id(s) = node
RETURN collect(coalesce(s.id, '')) AS ids
