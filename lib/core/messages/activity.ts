/** What a timeline can be filtered by, and the types of item that each kind holds. */
export const TYPES_BY_KIND = {
  decision: ["proposal", "evaluation"],
  fill: ["order_fill", "target", "outside_fill"],
  /** A `protective_leg` is one whose prices the log lacks, so it may have been a target. */
  stop_out: ["stop", "liquidation", "protective_leg"],
  charge: ["charge"],
  transfer: ["transfer", "unexplained_cash", "cash_rebooked"],
  split: ["split"],
  latch: ["latched", "reopened", "closing_began", "closing_finished"],
  margin_call: ["margin_called", "margin_eased"],
  break: ["break_recorded", "break_acknowledged"],
  halt: ["halted"],
  resume: ["resumed"],
  approval: ["first_approval", "approved", "declined", "expired", "void", "withdrawn"],
  mandate: ["mandate_set"],
  group: ["group_set"],
  unwatched: ["unwatched"],
} as const;

export type ActivityKind = keyof typeof TYPES_BY_KIND;
export type ActivityType = (typeof TYPES_BY_KIND)[ActivityKind][number];

export const ACTIVITY_KINDS = Object.keys(TYPES_BY_KIND) as ActivityKind[];
export const ACTIVITY_TYPES: ActivityType[] = Object.values(TYPES_BY_KIND).flat();

export const kindOf = (type: ActivityType): ActivityKind =>
  ACTIVITY_KINDS.find((kind) => (TYPES_BY_KIND[kind] as readonly ActivityType[]).includes(type)) as ActivityKind;
