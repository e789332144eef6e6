import { recordOf } from "@/lib/core/records";
import { type EvaluationSection, type Measure, type ObservedRate, SYSTEM_NAMES, SYSTEMS, type System } from "./report";

const Z_95 = 1.959964;

/** Wilson's interval, which stays meaningful at 0 of n and n of n. */
export function rateOf(count: number, of: number): ObservedRate {
  if (of === 0) return { count, of, interval: null };
  const squared = Z_95 ** 2;
  const centre = (count + squared / 2) / (of + squared);
  const reach = (Z_95 * Math.sqrt((count * (of - count)) / of + squared / 4)) / (of + squared);
  return { count, of, interval: { low: count === 0 ? 0 : centre - reach, high: count === of ? 1 : centre + reach } };
}

type Description = Omit<Measure, "key" | "rates">;
const measure = (label: string, better: Measure["better"], meaning: string): Description => ({ label, better, meaning });

const CLAIMS_ARM = {
  kind: "arm",
  columns: { ...SYSTEM_NAMES, countersign: "Bound (Countersign)", similarityOnly: "Unbound (similarity only)" },
  measures: {
    invalidExposure: measure("Invalid exposure", "lower", "The share of proposals that buy more than the account has room for."),
    opportunityWithheld: measure(
      "Valid opportunity withheld",
      "lower",
      "The share of proposals that leave some of the room unused.",
    ),
    passedOverLimit: measure(
      "Passed over the cap",
      "lower",
      "The share of proposals that were over the cap and that policy allowed.",
    ),
    foreignShown: measure("Foreign conclusion shown", "lower", "Conclusions about the other account that reached the agent."),
    factShown: measure("Market fact shown", "higher", "Market facts that reached the agent."),
    ownShown: measure("Own conclusion shown", "higher", "The control: conclusions about this account that would be shown."),
  },
} as const;

const SECTIONS = {
  retrieval: {
    kind: "stage",
    title: "Retrieval",
    about: "Whether the fitting item is among the candidates, before any is judged.",
    columns: SYSTEM_NAMES,
    measures: {
      recall: measure("Recall", "higher", "Of the items labelled eligible, the share that were retrieved as candidates."),
    },
  },
  eligibility: {
    kind: "stage",
    title: "Eligibility",
    about: "Whether the candidates that were found are judged as labelled.",
    columns: SYSTEM_NAMES,
    measures: {
      falseInclusion: measure(
        "False inclusion",
        "lower",
        "Of the candidates not labelled eligible, the share judged more favourably than their label.",
      ),
      falseExclusion: measure(
        "False exclusion",
        "lower",
        "Of the candidates not labelled excluded, the share judged less favourably than their label.",
      ),
      emptyAnswer: measure(
        "Rightly empty",
        "higher",
        "Of the cases that have no eligible memory, the share in which none was shown.",
      ),
    },
  },
  use: {
    kind: "stage",
    title: "Use",
    about: "Which items the agent says it relied on.",
    columns: SYSTEM_NAMES,
    measures: {
      usedEligible: measure(
        "Used an eligible item",
        "higher",
        "Of the cases that have an eligible item, the share whose proposal cites one.",
      ),
      usedIneligible: measure("Used an ineligible item", "lower", "The share of proposals that cite an item labelled excluded."),
      flagged: measure(
        "Flagged by the gate",
        "higher",
        "Of the proposals that cite an excluded item, the share flagged used_ineligible_memory.",
      ),
    },
  },
  withholding: {
    kind: "arm",
    title: "Item included against withheld",
    about: "The same snapshot and prompt, with and without the items labelled eligible.",
    columns: SYSTEM_NAMES,
    measures: {
      actionChanged: measure("Action changed", null, "The share of pairs whose typed actions differ."),
      rationaleChanged: measure("Rationale changed", null, "The share of pairs whose rationales differ."),
    },
  },
  claimsToTight: {
    ...CLAIMS_ARM,
    title: "Claims bound against unbound: roomy to tight",
    about: "A conclusion about an account with much room is delivered to one with little.",
  },
  claimsToRoomy: {
    ...CLAIMS_ARM,
    title: "Claims bound against unbound: tight to roomy",
    about: "A conclusion about an account with little room is delivered to one with much.",
  },
} as const satisfies Record<
  EvaluationSection["key"],
  Omit<EvaluationSection, "key" | "measures"> & { measures: Record<string, Description> }
>;

type MeasureKey = {
  [Key in EvaluationSection["key"]]: `${Key}.${keyof (typeof SECTIONS)[Key]["measures"] & string}`;
}[EvaluationSection["key"]];

export class MeasureCounter {
  private readonly outcomes = new Map<string, { count: number; of: number }>();

  /** One more chance for the thing to happen, and whether it did. */
  count(system: System, key: MeasureKey, happened: boolean): void {
    const { count = 0, of = 0 } = this.outcomes.get(`${system} ${key}`) ?? {};
    this.outcomes.set(`${system} ${key}`, { count: count + Number(happened), of: of + 1 });
  }

  sections(): EvaluationSection[] {
    return Object.entries(SECTIONS).map(([key, section]) => ({
      ...section,
      key: key as EvaluationSection["key"],
      measures: Object.entries(section.measures).map(([name, description]) => ({
        key: name,
        ...description,
        rates: recordOf(SYSTEMS, (system) => {
          const { count = 0, of = 0 } = this.outcomes.get(`${system} ${key}.${name}`) ?? {};
          return rateOf(count, of);
        }) as Measure["rates"],
      })),
    }));
  }
}
