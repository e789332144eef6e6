import { EXCLUSION_CODES, type ExclusionCode, type Fate, type Standing, type StoredItem } from "./item";
import type { Viewpoint } from "./viewpoint";

type ItemTime = Pick<StoredItem, "seq" | "observedAt">;

interface Written {
  /** The accounts of the agent key that stored it. Null if a person, or a key that is no agent's or reaches them all, did. */
  writerAccounts: readonly string[] | null;
}

/** An item, with what the log has said about it at any time. */
export interface Candidate extends Written {
  item: StoredItem;
  /** The key of the portfolio in the snapshot that it is bound to; null if that is not known. */
  portfolio: string | null;
  /** The items that supersede it. */
  successors: readonly (ItemTime & Written)[];
  retiredSeq: number | null;
}

const isKnown = ({ seq, observedAt }: ItemTime, view: Viewpoint): boolean => seq <= view.cutoffSeq && observedAt <= view.cutoff;
const isShutOut = ({ writerAccounts }: Written, view: Viewpoint): boolean =>
  view.excludesForeign && writerAccounts !== null && !writerAccounts.includes(view.account);
const differs = <Value>(binding: Value | undefined, actual: Value | undefined): boolean =>
  binding !== undefined && binding !== actual;

function faultsOf(candidate: Candidate, view: Viewpoint): Set<ExclusionCode> {
  const { item, portfolio, successors, retiredSeq } = candidate;
  const { account, mandateVersion, snapshotId, parentRequest, basis } = item;
  // A market fact is true whoever asked for it.
  const ofAccount = basis !== "market";
  const needsBindings = basis === "account" || basis === "size";
  const applies: Record<Exclude<ExclusionCode, "repeated">, boolean> = {
    other_account: ofAccount && differs(account, view.account),
    other_venue: differs(item.venue, view.venue),
    other_symbol: item.symbol !== undefined && !view.symbols.includes(item.symbol),
    obsolete_mandate: ofAccount && differs(mandateVersion, view.mandateVersion),
    stale_portfolio: ofAccount && snapshotId !== undefined && (portfolio === null || portfolio !== view.portfolio),
    superseded: successors.some((successor) => isKnown(successor, view) && !isShutOut(successor, view)),
    expired: item.effectiveUntil !== undefined && item.effectiveUntil <= view.cutoff,
    not_yet_effective: item.effectiveFrom !== undefined && item.effectiveFrom > view.cutoff,
    after_cutoff: !isKnown(item, view),
    retired: retiredSeq !== null && retiredSeq <= view.cutoffSeq,
    unbound: needsBindings && [account, mandateVersion, snapshotId, parentRequest].includes(undefined),
    other_request: ofAccount && differs(parentRequest, view.parentRequest),
    other_agent: isShutOut(candidate, view),
  };
  return new Set(EXCLUSION_CODES.filter((code) => code !== "repeated" && applies[code]));
}

const isContext = ({ kind, basis }: StoredItem): boolean => kind === "decision" || basis === "mixed";
const isNewer = (a: ItemTime, b: ItemTime): boolean =>
  a.observedAt === b.observedAt ? a.seq > b.seq : a.observedAt > b.observedAt;
const SAME = ["text", "symbol", "venue", "account", "mandateVersion", "snapshotId"] as const;

/** A prior decision folds only other decisions: it must not take an eligible item's place. */
function repeats(other: Candidate, item: StoredItem, view: Viewpoint): boolean {
  const newer = other.item;
  if (item.basis || newer.basis || (isContext(newer) && !isContext(item))) return false;
  return isNewer(newer, item) && SAME.every((field) => newer[field] === item[field]) && faultsOf(other, view).size === 0;
}

/** How an item stands, with every code that applies. `others` are the items that may repeat it. */
export function judgeItem(candidate: Candidate, view: Viewpoint, others: readonly Candidate[] = []): Fate {
  const { item } = candidate;
  const faults = faultsOf(candidate, view);
  if (others.some((other) => repeats(other, item, view))) faults.add("repeated");
  const unlessExcluded: Standing = isContext(item) ? "contextOnly" : "eligible";
  return {
    seq: item.seq,
    standing: faults.size > 0 ? "excluded" : unlessExcluded,
    codes: EXCLUSION_CODES.filter((code) => faults.has(code)),
  };
}
