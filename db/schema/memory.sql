-- Full text of memory. A row's id is the seq of its item.
CREATE VIRTUAL TABLE memory_search USING fts5(words, tokenize = 'porter unicode61 remove_diacritics 2');
