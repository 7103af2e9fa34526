UNWIND $ids AS id
MATCH (s:Sense {key: $resource + ':' + id}) USING INDEX SEEK s:Sense(key) WHERE s:_SemAlign
RETURN collect([field IN $fields | s[field]]) AS senses
