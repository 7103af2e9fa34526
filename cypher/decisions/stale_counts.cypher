// Each pair of resources once, whichever way it was reviewed.
MATCH (d:Decision:_SemAlign) WHERE d.stale
WITH CASE WHEN d.source < d.target THEN [d.source, d.target] ELSE [d.target, d.source] END AS names,
     count(*) AS decisions, min([d.source, d.target]) AS pair
WHERE all(name IN names WHERE EXISTS { (:Resource:_SemAlign {name: name}) })
RETURN pair[0] AS source, pair[1] AS target, decisions ORDER BY source, target
