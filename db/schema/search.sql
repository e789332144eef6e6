-- Full text of decisions. A row's id is the seq of its decision.
CREATE VIRTUAL TABLE decision_search USING fts5(words, tokenize = 'porter unicode61 remove_diacritics 2');
