-- Counts of decisions. An empty account stands for all accounts, and an empty bucket for all time.
-- The key keeps the rows that one decision changes on few pages.
CREATE TABLE decision_counts (
  account text NOT NULL,
  span text NOT NULL,
  bucket text NOT NULL,
  dimension text NOT NULL,
  value text NOT NULL,
  verdict text NOT NULL,
  evidence text NOT NULL,
  n integer NOT NULL,
  PRIMARY KEY (account, span, bucket, dimension, value, verdict, evidence)
) WITHOUT ROWID;
--> statement-breakpoint
-- The decisions that carry each reason code and flag.
CREATE TABLE decision_tags (
  dimension text NOT NULL,
  value text NOT NULL,
  seq integer NOT NULL,
  PRIMARY KEY (dimension, value, seq)
) WITHOUT ROWID;
