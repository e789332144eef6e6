import { Document, isSeq, visit } from "yaml";
import { ACCOUNT, type Opening, START, START_MID, SYMBOLS } from "./script";
import type { Run } from "./simulate";

export function scenarioOf(title: string, opening: Opening, steps: object[], about?: string): object {
  const symbols = Object.fromEntries(SYMBOLS.map((symbol) => [symbol, { bid: START_MID - 1, ask: START_MID + 1 }]));
  return { title, about, start: START, symbols, accounts: { [ACCOUNT]: opening }, steps };
}

/** A run as a scenario file. It expects the refusals that the run met, so that `fixtures run` plays it to its end. */
export function scenarioText(title: string, { opening, played, violation }: Run): string {
  const steps = played.map(({ turn: { kind, args, times }, results }) => {
    const error = results.find((result) => result.error !== undefined)?.error;
    const expect = error === undefined ? undefined : times ? { errors: { has: [error] } } : { error };
    return { [kind]: args, times, parallel: times && true, expect };
  });
  const about = violation ? `${violation.invariant}: ${violation.detail}` : undefined;
  const document = new Document(scenarioOf(title, opening, steps, about), { aliasDuplicateObjects: false });
  visit(document, {
    Map(_, map, path) {
      map.flow = path.length > 3 && !isSeq(path.at(-1));
    },
  });
  return document.toString({ lineWidth: 0 });
}
