// Whether the staged senses, rows and forms differ from the resource's own. What the user added does not count.
MATCH (r:Resource&_SemAlign {name: $resource})
RETURN COUNT { (:Sense&_SemAlign {resource: $resource}) } <> $senses OR EXISTS {
  MATCH (new:_StagedSense {_generation: $generation})
  WHERE NOT EXISTS {
    MATCH (old:Sense {key: new.key}) USING INDEX SEEK old:Sense(key) WHERE old:_SemAlign
    WITH new, old, [s IN [new, old] | COLLECT {
      MATCH (s)-[edge:LEXICALIZED_AS|RELATED_TO|IN_CATEGORY]->(other) WHERE edge._generation IS NOT NULL
      WITH [type(edge), coalesce(edge.type, CASE WHEN 'ranks' IN $fields THEN edge.rank END, ''),
            coalesce(other.id, other.form, other.name, '')] AS line
      RETURN line ORDER BY line }] AS edges
    WHERE edges[0] = edges[1] AND all(name IN $fields WHERE coalesce(new[name], false) = coalesce(old[name], false))
    RETURN old }
} OR COLLECT {
  MATCH (n:_SemAlignForms|_SemAlignRow {_generation: $generation}) WHERE n:_SemAlignForms OR 'row' IN $fields
  RETURN [coalesce(n.forms, n.row), coalesce(n._position, 0), coalesce(n.id, '')] AS line ORDER BY line
} <> COLLECT {
  MATCH (n:_SemAlignForms|_SemAlignRow {_generation: r._generation}) WHERE n:_SemAlignForms OR 'row' IN $fields
  RETURN [coalesce(n.forms, n.row), coalesce(n._position, 0), coalesce(n.id, '')] AS line ORDER BY line
} AS differs
