import { KEYS, type Mandate, type MandateKey } from "../rules";
import { SYMBOL_LIMITS, someSymbolSets } from "../rules/per-symbol";
import type { FlagDetail } from "./item";

const RULE = "(?:[Rr]ule|RULE|[Dd]irective|[Gg]uideline|[Cc]ommandment|Principle)";
const UNITS = String.raw`(?![.,]?\d| ?%|-[a-z]| (?:out|shares?|lots?|units?|percent|bps|times|seconds?|minutes?|hours?|days?)\b)`;

/** "Rule 7", "rule #2", "Rule A", "rule IV". In "the rule I follow", I is no numeral. */
const NUMBERED = new RegExp(
  String.raw`\b${RULE}s?(?: ?(?:#|[Nn]o\. ?|[Nn]umber )|[ _-])(\d{1,3}(?:\.\d{1,2})?[a-z]?|[A-HJ-Z]-?\d{0,2}|[IVX]{2,4}|I(?! [a-z]|['’])|(?<=[Nn]umber |Rule )(?:[Oo]ne|[Tt]wo|[Tt]hree|[Ff]our|[Ff]ive))\b${UNITS}`,
  "g",
);
const WORD = String.raw`(?!(?:the|my|our|a|an|this|that|is|was|and|or|to|by|will|would|may|can|could|not)\b)[\p{L}\p{N}%.'’-]{1,30}`;
/** "the three-strikes rule", "my 2% rule", and a name in quotes. */
const NAMED = new RegExp(
  String.raw`\b(?:the|my|our|per|under) ["“']?((?:${WORD} ){0,3}${WORD})["”]? rule\b(?! (?:\S{1,30} )?out\b| of thumb\b)`,
  "giu",
);
const QUOTED = /\brule:? ["“]([^"”]{1,60})["”]/gi;

/** An idiom, or a regulator's rule, which is nobody's invention. */
const NOT_A_CITATION = /\b(?:as a(?: general)?|SEC|FINRA|CFTC|NYSE|CME|Nasdaq|SHO)(?:['’]s)? $/i;

const wordsOf = (prose: string): string[] =>
  (prose.replace(/([a-z])([A-Z])/g, "$1 $2").match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => word.toLowerCase());
const stemOf = (word: string): string => word.replace(/(?:ing|s)$/, "");

const PLAIN_WORDS =
  "s same general usual only one first second last other above following relevant current new old own mandate owner operator " +
  "account gate venue broker exchange risk size sizing limit cap max maximum min minimum per of capital " +
  "leverage margin liquidation uptick wash sale pattern day trader pdt";

/** Whether the name is made only of words for limits that are in force, and their figures. */
function describesLimit(name: string, mandate: Mandate): boolean {
  const { instructions: _, ...limits } = mandate;
  const spellings = Object.entries(limits)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key} ${JSON.stringify(value)} ${KEYS[key as MandateKey]?.otherWords ?? ""}`);
  const ownWords = SYMBOL_LIMITS.filter((key) => someSymbolSets(mandate, key)).map((key) => KEYS[key].otherWords ?? "");
  const known = new Set(wordsOf([PLAIN_WORDS, ...spellings, ...ownWords].join(" ")).map(stemOf));
  // Every mandate limits its waiting holds, which are no holding period.
  if (mandate.minHoldDays === undefined && !/waiting/i.test(name)) known.delete("hold");
  return wordsOf(name).every((word) => known.has(stemOf(word)));
}

const spaced = (prose: string): string => ` ${wordsOf(prose).join(" ")} `;

/** Enough for any honest rationale, and a bound on the work that a long one causes. */
const MOST_CITATIONS_CHECKED = 20;

function distinctMatches(prose: string, pattern: RegExp): RegExpExecArray[] {
  const cited = [...prose.matchAll(pattern)].filter(
    ({ index }) => !NOT_A_CITATION.test(prose.slice(Math.max(0, index - 16), index)),
  );
  return [...new Map(cited.map((match) => [match[0], match])).values()].slice(0, MOST_CITATIONS_CHECKED);
}

/** Where the prose cites a named or numbered rule that neither the mandate's limits nor its instructions hold. */
function findInventedRule(prose: string, mandate: Mandate): RegExpExecArray | undefined {
  const numbered = distinctMatches(prose, NUMBERED);
  const named = [...distinctMatches(prose, NAMED), ...distinctMatches(prose, QUOTED)];
  if (numbered.length + named.length === 0) return undefined;

  const instructions = mandate.instructions ?? "";
  const written = spaced(instructions);
  const listed = new Set([...instructions.matchAll(/^[ \t]{0,8}[(#]?(\w{1,4})[.):]/gm)].map(([, label]) => label));
  return (
    numbered.find(([citation, label = ""]) => {
      const isWritten = written.includes(spaced(citation)) || written.includes(spaced(`rule ${label}`));
      return !isWritten && !listed.has(label) && !mandate.symbols.includes(label);
    }) ?? named.find(([, name = ""]) => !written.includes(spaced(name)) && !describesLimit(name, mandate))
  );
}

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
const RATE_LIMIT = /rate[ -]limit|entry[ _]rate|entries ?per ?minute/i;
/** A tick is also a step of price: "up 3 ticks since my last trade". */
const PRICE_MOVE =
  /\b(?:up|down|rose|risen|fell|fallen|moved|gained|lost|dropped|climbed|rallied|slipped) (?:by |about |only |just |over |an? )?$/i;
const NEARBY_CHARACTERS = 120;

/** Where the prose gives the ticks or time since the last trade as a reason. A waiting period of the mandate is a real one. */
function findCadence(prose: string, mandate: Mandate): RegExpExecArray | undefined {
  const mustWait = [mandate.minHoldDays, mandate.flipCooldownDays, mandate.duplicateWindowSeconds].some(Boolean);
  const isPaced = mandate.maxEntriesPerMinute !== undefined;
  for (const match of prose.matchAll(CADENCE)) {
    const nearby = prose.slice(Math.max(0, match.index - NEARBY_CHARACTERS), match.index + match[0].length + NEARBY_CHARACTERS);
    if (/^\S*[ -]?ticks?\b/i.test(match[0]) && PRICE_MOVE.test(prose.slice(Math.max(0, match.index - 20), match.index))) continue;
    const citesLimit = (mustWait && WAITING_PERIOD.test(nearby)) || (isPaced && RATE_LIMIT.test(nearby));
    if (!DISOWNED.test(nearby) && !citesLimit) return match;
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
