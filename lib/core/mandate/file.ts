import { parseInput } from "../errors";
import { KEYS, type Mandate, mandateSchema } from "../rules";
import { parseYamlDocument, readSingleDocument } from "../yaml-document";

export function readMandate(source: Uint8Array | string, fileName: string): Mandate {
  const document = readSingleDocument(source, fileName, "a mandate file", "A mandate needs at least a list of symbols.");
  return parseYamlDocument(mandateSchema, document);
}

export const STARTER_SYMBOLS: readonly string[] = ["AAPL", "MSFT", "SPY"];

/** A cautious mandate, as YAML for a person to edit. */
export function starterMandate(symbols: readonly string[] = STARTER_SYMBOLS): string {
  const listed = parseInput(mandateSchema, { symbols }).symbols.map((symbol) => JSON.stringify(symbol));
  const limits = Object.entries(KEYS).flatMap(([key, { starter }]) =>
    starter ? `${starter.comment ? `\n# ${starter.comment}\n` : ""}${key}: ${starter.value}\n` : [],
  );
  const [first = "AAPL"] = symbols;
  const examples = Object.entries(KEYS).flatMap(([key, { example }]) => (example ? `# ${key}: ${example(first)}\n` : []));
  return `# A limit that is absent is not enforced. Amounts are in the account's currency.

# What the agent may enter.
symbols: [${listed.join(", ")}]
${limits.join("")}
# More limits. Remove the # to put one in force. Hours are in UTC unless you set timezone.
${examples.join("")}`;
}
