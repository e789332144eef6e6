# Limits to hold against history.json. The symbols and the trades are invented.
symbols: [ALDORA, BRIVEX, CORLUX]
timezone: America/New_York
onBreach: resize
maxOrderNotional: 5000
maxPositionNotional: 8000
approvalNotional: 4000
maxDailyLoss: 250
flipCooldownDays: 1
requireStop: true # A history shows no stops, so a replay reports this as not judged.
