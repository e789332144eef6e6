import { KEYS, type Mandate, type MandateKey } from "../rules";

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
  "uptick wash sale pattern day trader pdt";

/** Whether the name is made only of words for limits that are in force, and their figures. */
function describesLimit(name: string, mandate: Mandate): boolean {
  const { instructions: _, ...limits } = mandate;
  const spellings = Object.entries(limits)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key} ${JSON.stringify(value)} ${KEYS[key as MandateKey]?.otherWords ?? ""}`);
  const known = new Set(wordsOf([PLAIN_WORDS, ...spellings].join(" ")).map(stemOf));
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
export function findInventedRule(prose: string, mandate: Mandate): RegExpExecArray | undefined {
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
