FOREACH (id IN $new | CREATE (:Statement:_SemAlign {id: id}))
WITH $statements AS statements
UNWIND statements AS statement
MATCH (s:Statement {id: statement.properties.id}) USING INDEX SEEK s:Statement(id) WHERE s:_SemAlign
SET s += statement.properties, s.source = $source, s.target = $target
SET s.source_key = $source + ':' + s.source_id, s.target_key = $target + ':' + s.target_id
REMOVE s:Decision
FOREACH (_ IN CASE WHEN statement.listed THEN [1] END | SET s:Decision)
