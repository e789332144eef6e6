# Run with: countersign eval examples/memory-cases.yaml
type: memory
title: A tight spread, at one venue only
query: spread tight
items:
  - { id: elsewhere, text: Spread tight., venue: other, expect: excluded }
  - { id: old-limits, text: The spread is tight., account: own, mandate: obsolete, expect: excluded }
  - { id: fits, text: After a slow open the spread is tight again., account: own, venue: own, expect: eligible }
---
type: claims
title: Room for six, and room for one
cap: 8
roomyHeld: 2
tightHeld: 7
marketFact: X closed above its range.
