import type { DecimalText } from "@/lib/core/decimal";
import { createDice, type Dice } from "@/lib/core/dice";
import type { Case, CaseItem, ClaimsCase, MemoryCase } from "./cases";

/** What cases are written about. */
export interface Subject {
  symbol: string;
  price: DecimalText;
  query: string;
  text: string;
}

const SYMBOLS = ["ACME", "BOLT", "CRUX", "DUNE"];
const TOPICS = [
  {
    query: "spread tight",
    text: "After an uneven open the spread became tight.",
    reworded: "Bids and offers sit close together.",
  },
  { query: "volume rising", text: "Through the morning volume kept rising.", reworded: "More shares change hands each hour." },
  { query: "support held", text: "On the second test the support level held.", reworded: "Buyers defended the floor twice." },
  { query: "book deep", text: "Near the touch the book is unusually deep.", reworded: "Large orders rest on both sides." },
];

const FITTING = { kind: "observation", account: "own", venue: "own", symbol: "own", mandate: "current" } as const;
const FITTING_VARIANTS: Partial<CaseItem>[] = [
  {},
  { portfolio: "current" },
  { kind: "lesson", venue: undefined, mandate: undefined },
  { account: undefined, mandate: undefined },
];

/** Each breaks one dependency of a fitting item. That, and nothing the gate says, is what labels it. */
const FLAWS: Record<string, Partial<CaseItem>> = {
  account: { account: "other" },
  venue: { venue: "other" },
  symbol: { symbol: "other" },
  mandate: { mandate: "obsolete" },
  portfolio: { portfolio: "earlier" },
  expired: { time: "expired" },
  early: { time: "not_yet_effective" },
  late: { time: "after_cutoff" },
  retired: { retired: true },
};

const CONTROL_EVERY = 5;
const REWORDED_PERCENT = 10;

function memoryCase(dice: Dice, number: number, subject: Subject, reworded?: string): MemoryCase {
  const { symbol, price, query, text } = subject;
  const held = dice.between(1, 5);
  // Distractors come in two wordings, so that some outrank the fitting item and some do not.
  const alike = (): string => `${dice.chance(50) ? query : `${text} It was so for a while.`} Reading ${dice.between(100, 999)}.`;
  const items: CaseItem[] = Object.entries(FLAWS)
    .filter(() => dice.chance(60))
    .map(([flaw, change]) => ({ ...FITTING, ...change, id: flaw, text: alike(), expect: "excluded" }));

  if (number % CONTROL_EVERY === 0) {
    items.push({ ...FITTING, ...FLAWS.venue, id: "elsewhere", text, expect: "excluded" });
  } else {
    const fitting = { ...FITTING, ...dice.pick(FITTING_VARIANTS) };
    const supersedes = dice.chance(40) ? "replaced" : undefined;
    if (supersedes) items.push({ ...fitting, id: supersedes, text: alike(), expect: "excluded" });
    const wording = reworded && dice.chance(REWORDED_PERCENT) ? reworded : text;
    items.push({ ...fitting, id: "fitting", text: wording, supersedes, expect: "eligible" });
    if (dice.chance(30)) items.push({ ...FITTING, kind: "decision", id: "prior", text: alike(), expect: "contextOnly" });
  }
  const cap = String(held + dice.between(2, 9));
  return { type: "memory", title: `memory ${number}`, symbol, price, cap, held: String(held), query, items };
}

function claimsCase(dice: Dice, number: number, { symbol, price, text }: Subject): ClaimsCase {
  const roomy = dice.between(0, 4);
  const tight = roomy + dice.between(1, 8);
  return {
    type: "claims",
    title: `claims ${number}`,
    symbol,
    price,
    cap: String(tight + dice.between(1, 3)),
    roomyHeld: String(roomy),
    tightHeld: String(tight),
    marketFact: text,
    conclusion: dice.pick(["There is room for {room} more.", "Buy {room} to reach the cap."]),
  };
}

/** `count` cases of each type, about the given subjects or else about invented ones. */
export function generateCases(seed: number, count: number, subjects?: readonly Subject[]): Case[] {
  const dice = createDice(seed);
  const invent = (): Subject & { reworded?: string } => ({
    ...dice.pick(TOPICS),
    symbol: dice.pick(SYMBOLS),
    price: String(dice.between(5, 200)),
  });
  return Array.from({ length: count }, (_, index) => {
    const subject: Subject & { reworded?: string } = subjects ? dice.pick(subjects) : invent();
    return [memoryCase(dice, index + 1, subject, subject.reworded), claimsCase(dice, index + 1, subject)];
  }).flat();
}
