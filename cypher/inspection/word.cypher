// `prefix` finds the word with a qualifier, as in "bank (finance)". Each of `lemmas` is a resource, a key and a form.
CALL () {
  MATCH (l:Lemma) WHERE l.key IN $keys AND l.resource IN $resources RETURN l
  UNION
  MATCH (l:Lemma) WHERE l.key STARTS WITH $prefix AND l.resource IN $resources RETURN l
  UNION
  UNWIND $lemmas AS lemma
  MATCH (l:Lemma {key: lemma[1]}) USING INDEX SEEK l:Lemma(key) WHERE l.resource = lemma[0] AND l.form = lemma[2] RETURN l
}
MATCH (l)<-[entry:LEXICALIZED_AS]-(s:_SemAlign)
WITH s, min(entry.rank) AS rank
ORDER BY s.resource, rank, s.id
RETURN s {.key, .resource, .id, .pos, .lemmas, .gloss, .labels, .url,
          concept: head([(s)-[:IN_CONCEPT]->(c:Concept:_SemAlign) | c.id]),
          concept_label: head([(s)-[:IN_CONCEPT]->(c:Concept:_SemAlign) | c.label]),
          links: [(s)-[link:ALIGNED_TO]-(other:_SemAlign) WHERE link.method IS NOT NULL AND link.reviewed IS NOT NULL |
                  link {.relation, .score, .confidence, .reviewed, .method, forward: startNode(link) = s,
                        key: other.key, lemmas: other.lemmas, gloss: other.gloss}]} AS sense
