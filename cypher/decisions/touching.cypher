// Whether a statement is live depends on all those that replace or withdraw it, whatever their senses.
CALL () {
  UNWIND $keys AS key MATCH (s:Statement {source_key: key}) USING INDEX SEEK s:Statement(source_key) RETURN s
  UNION UNWIND $keys AS key MATCH (s:Statement {target_key: key}) USING INDEX SEEK s:Statement(target_key) RETURN s
  UNION UNWIND $ids AS id MATCH (s:Statement {id: id}) USING INDEX SEEK s:Statement(id) RETURN s
}
WITH s WHERE s:_SemAlign AND [s.source, s.target] IN [[$source, $target], [$target, $source]]
MATCH (s)-[:_ENDS*0..]-(connected)
WITH DISTINCT connected
RETURN collect(properties(connected)) AS statements
