UNWIND $words AS word
MATCH (l:Lemma {key: word}) USING INDEX SEEK l:Lemma(key) WHERE l.resource = $resource AND l:_SemAlign
MATCH (l)<-[:LEXICALIZED_AS]-(s:_SemAlign)
RETURN word, collect(DISTINCT [field IN $fields | s[field]]) AS senses
