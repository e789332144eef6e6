import { sameJson } from "../json-patch";
import { distinctSorted } from "../records";
import { failedCodes } from "../rules/check";
import { accountChecks, quoteChecks } from "../rules/health";
import { type AccountState, FEED_CODES, type FeedProblem } from "../state/account-state";
import type { World } from "../state/world";
import { buildWorld, type Observation } from "./build-world";
import type { Draft } from "./draft";

function problemsIn(codes: readonly string[], symbol?: string): FeedProblem[] {
  return FEED_CODES.filter((code) => codes.includes(code)).map((code) => (symbol === undefined ? { code } : { code, symbol }));
}

function quoteProblems({ mandate, ledger, feed }: AccountState, world: World, requested: readonly string[]): FeedProblem[] {
  if (world.venue.market === "closed") return [];
  // A venue that did not answer says nothing about its quotes, and no read says anything about a symbol that it did not ask for.
  const seen = new Set(world.venue.market === "open" ? requested : []);
  const earlier = new Map(feed.problems.map(({ code, symbol }) => [symbol, [code]]));
  return distinctSorted([...mandate.rules.symbols, ...Object.keys(ledger.positions)]).flatMap((symbol) =>
    problemsIn(seen.has(symbol) ? failedCodes(quoteChecks(world, mandate.rules, symbol)) : (earlier.get(symbol) ?? []), symbol),
  );
}

/** Records that a feed died or came back, or that the market opened or closed. No rule reads this: each judges its own read. */
export function noteFeed(draft: Draft, observation: Observation, requested: readonly string[]): void {
  const { state } = draft;
  if (state.config.judgeOnly) return;
  const world = buildWorld(state, observation, draft.now, [...requested]);
  const { market } = world.venue;
  const problems = [
    ...problemsIn(failedCodes(accountChecks(world, state.mandate.rules))),
    ...quoteProblems(state, world, requested),
  ];
  const earlier = state.feed.problems.map(({ since: _, ...problem }) => problem);
  if (market !== state.feed.market || !sameJson(problems, earlier)) draft.emit("feed.changed", { problems, market });
}
