MATCH (a:Sense:_SemAlign)-[link:ALIGNED_TO]->(b) WHERE a.resource IN $names AND b.resource IN $names
  AND link.reviewed IS NOT NULL AND link.method IS NOT NULL
RETURN collect(id(a)) AS start, collect(id(b)) AS end, collect(link.relation) AS relation,
       collect(coalesce(link.confidence, link.score, 0.0)) AS strength, collect(link.reviewed) AS reviewed
