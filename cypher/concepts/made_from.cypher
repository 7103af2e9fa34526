RETURN COLLECT { MATCH (r:Resource:_SemAlign) WHERE r.name IN $names RETURN r._generation ORDER BY r.name } AS editions,
       COLLECT { MATCH (d:_SemAlign:Decision) WHERE d.source IN $names AND d.target IN $names
                 RETURN [d.id, d.stale] ORDER BY d.id } AS decisions
