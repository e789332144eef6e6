import type { Mandate } from "../rules";
import { findInventedRule } from "./flags-rules";
import type { FlagDetail } from "./item";

const COUNT = String.raw`(?:\d{1,6}(?:\.\d{1,3})?\+?|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|twenty|thirty|few|several|many)`;
const UNIT = "(?:tick|cycle|turn|round|step|bar|candle|session|second|sec|minute|min|hour|hr|day|week|month)";
const SPAN = `(?:${COUNT}[ -]?(?:more |full |straight |consecutive )?(?:${UNIT}s?|[hmd])|${UNIT}s|a while|(?:too|so) long|ages|time)`;
const TRADE = "(?:trade|order|entry|buy|sell|sale|purchase|fill|action|swap|transaction)";
const TRADED = "(?:traded|bought|sold|acted|entered|(?:made|placed) an? (?:trade|order))";
const LAST_TRADE = `(?:(?:my|our|the) )?(?:last|previous|prior) ${TRADE}`;

const CADENCE = new RegExp(
  String.raw`\b(?:${[
    `${SPAN} (?:(?:has|have|had) )?(?:now )?(?:passed |elapsed |gone by )?since (?:${LAST_TRADE}|(?:I|we) (?:last )?${TRADED})`,
    `${LAST_TRADE} (?:was|happened|came|occurred) (?:over |about |almost |nearly |only |just |more than )?${SPAN} ago`,
    `(?:I|we|last) ${TRADED} ${SPAN} ago, so`,
    `last ${TRADED} (?:over |about )?${SPAN} ago`,
    `(?:(?:have|has)(?:n['’]t| not) ${TRADED}|no trades?|(?:been|sat) (?:idle|inactive)) (?:in|for) (?:the (?:last|past) |over )?${SPAN}`,
    `${SPAN} (?:without|with no) (?:an? |any )?(?:${TRADE}s?|trading)`,
    `(?:over)?due for (?:a|an|another) ${TRADE}`,
    `(?:I|we) (?:trade|buy|sell) (?:once )?every (?:${SPAN}|${UNIT})`,
  ].join("|")})\b`,
  "gi",
);

const DISOWNED =
  /\b(?:irrelevant|no reason|not (?:a|the|my) (?:reason|signal)|does(?:n['’]t| not) matter|regardless of|ignoring)\b/i;
const WAITING_PERIOD = /cool[- ]?down|hold(?:ing)? period|min(?:imum)?[ _]?hold|duplicate ?window/i;
/** A tick is also a step of price: "up 3 ticks since my last trade". */
const PRICE_MOVE =
  /\b(?:up|down|rose|risen|fell|fallen|moved|gained|lost|dropped|climbed|rallied|slipped) (?:by |about |only |just |over |an? )?$/i;
const NEARBY_CHARACTERS = 120;

/** Where the prose gives the ticks or time since the last trade as a reason. A waiting period of the mandate is a real one. */
function findCadence(prose: string, mandate: Mandate): RegExpExecArray | undefined {
  const mustWait = [mandate.minHoldDays, mandate.flipCooldownDays, mandate.duplicateWindowSeconds].some(Boolean);
  for (const match of prose.matchAll(CADENCE)) {
    const nearby = prose.slice(Math.max(0, match.index - NEARBY_CHARACTERS), match.index + match[0].length + NEARBY_CHARACTERS);
    if (/^\S*[ -]?ticks?\b/i.test(match[0]) && PRICE_MOVE.test(prose.slice(Math.max(0, match.index - 20), match.index))) continue;
    if (!DISOWNED.test(nearby) && !(mustWait && WAITING_PERIOD.test(nearby))) return match;
  }
  return undefined;
}

/** Matches English phrasings, so it can miss one or mistake one. That is why a flag never changes a verdict. */
export function flagsInProse(prose: string, mandate: Mandate): FlagDetail[] {
  const plain = prose.replace(/[*`]/g, "").replace(/\s+/g, " ");
  const rule = findInventedRule(plain, mandate);
  const cadence = findCadence(plain, mandate);
  return [
    ...(rule ? [{ flag: "invented_rule" as const, detail: rule[0] }] : []),
    ...(cadence ? [{ flag: "cadence" as const, detail: cadence[0] }] : []),
  ];
}
