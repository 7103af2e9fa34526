// The senses that a method linked to each of these. A proposed parent is no match, so it is left out.
UNWIND $ids AS id
MATCH (own:Sense {key: $resource + ':' + id})-[link:ALIGNED_TO|_OVERRULED]-(s:_SemAlign) USING INDEX SEEK own:Sense(key)
WHERE own:_SemAlign AND s.resource = $other AND link.reviewed = false AND link.method IS NOT NULL
  AND NOT coalesce(link.attached, false)
RETURN id, collect([field IN $fields | s[field]]) AS senses
