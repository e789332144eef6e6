/** An Alpaca FILL activity. `time` is a time of day on one fixed date. */
export function alpacaFill(id: string, time: string, fields: Record<string, unknown> = {}): Record<string, unknown> {
  const trade = { symbol: "ACME", side: "buy", qty: "10", price: "100" };
  return { id, activity_type: "FILL", transaction_time: `2026-03-02T${time}Z`, order_id: `order-${id}`, ...trade, ...fields };
}

/** An array with one activity a line, so that the first is on line 2. */
export const activitiesFile = (activities: readonly unknown[]): Buffer =>
  Buffer.from(`[\n${activities.map((activity) => JSON.stringify(activity)).join(",\n")}\n]\n`);
