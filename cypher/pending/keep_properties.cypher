// Labels and properties that the user gave a sense pass to its successor, which has its key unless a move was noted.
CALL () {
  MATCH (p:_SemAlignPending {generation: $generation})
  UNWIND range(0, size(coalesce(p.old_ids, [])) - 1) AS i
  MATCH (old:Sense {key: $resource + ':' + p.old_ids[i]}) USING INDEX SEEK old:Sense(key) WHERE old:_SemAlign AND old._generation <> $generation
  SET old._successor = $resource + ':' + p.new_ids[i]
}
MATCH (old:Sense:_SemAlign {resource: $resource}) WHERE old._generation <> $generation
WITH old, [name IN keys(old) WHERE NOT name IN $known + '_successor'] AS names WHERE names <> []
  OR any(label IN labels(old) WHERE NOT (label IN ['Sense', 'Lemma', 'Category'] OR label STARTS WITH '_SemAlign'))
MATCH (new:Sense:_SemAlign {key: coalesce(old._successor, old.key), _generation: $generation}) USING INDEX SEEK new:Sense(key)
SET new:$(labels(old))
FOREACH (name IN names | SET new[name] = old[name])
