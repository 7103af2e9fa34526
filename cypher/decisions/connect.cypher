UNWIND $ends AS ids
MATCH (later:Statement {id: ids[0]}), (earlier:Statement {id: ids[1]})
USING INDEX SEEK later:Statement(id) USING INDEX SEEK earlier:Statement(id)
WHERE later:_SemAlign AND earlier:_SemAlign
CREATE (later)-[:_ENDS]->(earlier)
