UNWIND $links AS link
MATCH (a:Sense {key: $source + ':' + link[0]}) USING INDEX SEEK a:Sense(key) WHERE a:_SemAlign
MATCH (b:Sense {key: $target + ':' + link[1]}) USING INDEX SEEK b:Sense(key) WHERE b:_SemAlign
CREATE (a)-[:ALIGNED_TO {score: link[2], relation: link[3], confidence: link[4], reviewed: link[5],
                         attached: CASE WHEN link[6] THEN true END, judge: link[7], method: $method, run: $run}]->(b)
