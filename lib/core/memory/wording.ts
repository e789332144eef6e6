import type { ExclusionCode, Flag, Standing } from "./item";

export interface Wording {
  label: string;
  meaning: string;
}

export const EXCLUSIONS: Record<ExclusionCode, Wording> = {
  other_account: { label: "Other account", meaning: "It is bound to another account." },
  other_venue: { label: "Other venue", meaning: "It is bound to another venue." },
  other_symbol: { label: "Other symbol", meaning: "It is about a symbol that was not in question." },
  obsolete_mandate: { label: "Obsolete mandate", meaning: "It is bound to a mandate version that was not in force." },
  stale_portfolio: { label: "Stale portfolio", meaning: "Cash or positions differed from its snapshot's, or were not known." },
  superseded: { label: "Superseded", meaning: "An item known at the cutoff had replaced it." },
  expired: { label: "Expired", meaning: "Its period of effect had ended." },
  not_yet_effective: { label: "Not yet effective", meaning: "Its period of effect had not begun." },
  after_cutoff: { label: "After the cutoff", meaning: "It was observed or recorded after the cutoff." },
  repeated: { label: "Repeated", meaning: "A newer item with the same text and bindings stands for it." },
  retired: { label: "Retired", meaning: "An operator had retired it." },
  unbound: { label: "Unbound", meaning: "The claim does not name its account, mandate version, snapshot and parent request." },
  other_request: { label: "Other request", meaning: "The claim was made for another request." },
  other_agent: {
    label: "Other agent",
    meaning: "An agent key that does not reach the account stored it, and the mandate excludes such items.",
  },
};

export const STANDINGS: Record<Standing, Wording> = {
  eligible: { label: "Eligible", meaning: "Everything that it depends on held." },
  contextOnly: { label: "Context only", meaning: "A prior decision or a mixed claim: background, and not precedent." },
  excluded: { label: "Excluded", meaning: "Something that it depends on did not hold." },
};

export const FLAG_WORDING: Record<Flag, Wording> = {
  used_ineligible_memory: { label: "Used ineligible memory", meaning: "It named an item that was excluded or is not known." },
  invented_rule: { label: "Invented rule", meaning: "The rationale cites a named or numbered rule that the mandate lacks." },
  cadence: { label: "Cadence", meaning: "The rationale gives the ticks or time since the last trade as its reason." },
};
