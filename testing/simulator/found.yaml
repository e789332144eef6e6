# Faults that seeds have found, shrunk. Each is played under the checker, which is what it expects: npm run simulate -- --play FILE
title: A close buys nothing after a stop has sold shares that came with no fill
accounts: { A: { venue: alpaca, cash: 50000 } }
steps:
  - adjust: { positions: { X: 8 } }
  - propose: { requestId: r1, action: { type: set_stop, symbol: X, stopLoss: 968 } }
  - broker: { happens: stop_fills, symbol: X, qty: 8 }
  - propose: { requestId: r2, action: { type: close, symbol: X } }
---
title: A close buys nothing after an exit has sold a position that came back unseen
accounts: { A: { venue: alpaca, cash: 50000 } }
steps:
  - snapshot: {}
  - propose: { requestId: r1, action: { type: order, symbol: X, side: buy, qty: 4 } }
  - fill: { symbol: X, side: sell, qty: 4, price: 1000 }
  - adjust: { positions: { X: 4 } }
  - wire: { reads: down }
  - propose: { requestId: r2, action: { type: close, symbol: X } }
  - wire: { reads: ok }
  - sync: {}
  - propose: { requestId: r3, action: { type: close, symbol: X } }
