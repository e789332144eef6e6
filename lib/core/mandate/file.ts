import { parseInput, refusal } from "../errors";
import { type Mandate, mandateSchema } from "../rules";
import { parseYamlDocument, readYamlDocuments, refuseDocument } from "../yaml-document";

export function readMandate(source: Uint8Array | string, fileName: string): Mandate {
  const [document, second] = readYamlDocuments(source, fileName);
  if (!document) throw refusal("invalid_input", `${fileName}: the file is empty. A mandate needs at least a list of symbols.`);
  if (second)
    throw refuseDocument(second, [{ path: [], message: "a second document begins here, but a mandate file holds one" }]);
  return parseYamlDocument(mandateSchema, document);
}

/** A cautious mandate, as YAML for a person to edit. */
export function starterMandate(symbols: readonly string[] = ["AAPL", "MSFT", "SPY"]): string {
  const listed = parseInput(mandateSchema, { symbols }).symbols.map((symbol) => JSON.stringify(symbol));
  return `# A limit that is absent is not enforced. Amounts are in the account's currency.

# What the agent may enter.
symbols: [${listed.join(", ")}]

# Size. With "resize" in place of "reject", an entry that is too large is cut to fit.
onBreach: reject
maxOrderNotional: 1000
maxPositionNotional: 5000
maxOpenOrders: 10

# Losses that stop new entries.
maxDailyLoss: 200
maxDrawdown: 1000

# An entry worth this much or more waits for a person.
approvalNotional: 500

# Every entry needs a stop, 0.1% to 5% away.
requireStop: true
stopRangeBps: [10, 500]

# Prices: at most 1% from what the agent saw, and at most 1% through the quote.
maxPriceMoveBps: 100
priceCollarBps: 100

# The same entry under a new request id is refused for this long.
duplicateWindowSeconds: 30
`;
}
