MATCH (a:Sense:_SemAlign {resource: $source})-[link:ALIGNED_TO]-(b:Sense:_SemAlign {resource: $target})
RETURN collect([a.id, b.id, link.method]) AS methods
