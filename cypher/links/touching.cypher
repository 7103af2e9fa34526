UNWIND $keys AS key
MATCH (s:Sense:_SemAlign {key: key})-[link:ALIGNED_TO]-() USING INDEX SEEK s:Sense(key)
WHERE link.reviewed IS NOT NULL AND link.method IS NOT NULL
WITH DISTINCT link, startNode(link).resource = $source AS forward
WITH link, forward, CASE WHEN forward THEN [startNode(link), endNode(link)] ELSE [endNode(link), startNode(link)] END AS ends
WHERE ends[0].resource = $source AND ends[1].resource = $target
RETURN collect([ends[0].id, ends[1].id, link.score, link.relation, link.confidence, link.reviewed,
                link.attached IS NOT NULL, link.judge, forward]) AS links
