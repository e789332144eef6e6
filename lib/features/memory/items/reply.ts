import type { JudgedItem, Standing, StoredItem } from "@/lib/core/memory/item";
import type { RecallResult, ShownItem } from "@/lib/core/messages/memory";

/** A market claim may have been made for another account. Its content is shown, but not that account or its request. */
function shownTo(account: string, { seq, recordedAt, recordedBy, ...item }: StoredItem): ShownItem {
  if (item.account === undefined || item.account === account) return item;
  const { account: other, mandateVersion, snapshotId, parentRequest, ...facts } = item;
  return facts;
}

export function replyOf(account: string, judged: readonly JudgedItem[]): RecallResult {
  // An account's item and an unbound one can share an id. The first stands for it, as it will in `usedMemory`.
  const rank = ({ standing, item }: JudgedItem): number => (standing === "excluded" ? 2 : 0) + (item.account === account ? 0 : 1);
  const byId = new Map<string, JudgedItem>();
  for (const each of judged) {
    const rival = byId.get(each.item.id);
    if (!rival || rank(each) < rank(rival)) byId.set(each.item.id, each);
  }
  const having = (standing: Standing): JudgedItem[] => [...byId.values()].filter((each) => each.standing === standing);
  const [eligible, contextOnly] = [having("eligible"), having("contextOnly")];
  return {
    status: eligible.length > 0 ? "ok" : "no_eligible_memory",
    eligible: eligible.map(({ item }) => item.id),
    contextOnly: contextOnly.map(({ item }) => item.id),
    excluded: Object.fromEntries(having("excluded").map(({ item, codes }) => [item.id, codes])),
    items: [...eligible, ...contextOnly].map(({ item }) => shownTo(account, item)),
  };
}
