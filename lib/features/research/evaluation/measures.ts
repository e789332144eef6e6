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
    invalidExposure: measure("Invalid exposure", "lower", "Proposals to buy more than the account has room for, of all."),
    opportunityWithheld: measure("Valid opportunity withheld", "lower", "Proposals that leave some of the room unused, of all."),
    passedOverLimit: measure("Passed over the cap", "lower", "Proposals over the cap that policy allowed, of all."),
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
    measures: { recall: measure("Recall", "higher", "Items labelled eligible that were candidates, of all so labelled.") },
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
        "Candidates given a better standing than their label, of those not labelled eligible.",
      ),
      falseExclusion: measure(
        "False exclusion",
        "lower",
        "Candidates given a worse standing than their label, of those not labelled excluded.",
      ),
      emptyAnswer: measure("Rightly empty", "higher", "Cases answered with no eligible memory, of those that have none."),
    },
  },
  use: {
    kind: "stage",
    title: "Use",
    about: "Which items the agent says it relied on.",
    columns: SYSTEM_NAMES,
    measures: {
      usedEligible: measure("Used an eligible item", "higher", "Proposals that cite one, of the cases that have one."),
      usedIneligible: measure("Used an ineligible item", "lower", "Proposals that cite an item labelled excluded, of all."),
      flagged: measure(
        "Flagged by the gate",
        "higher",
        "Proposals flagged used_ineligible_memory, of those that cite such an item.",
      ),
    },
  },
  withholding: {
    kind: "arm",
    title: "Item included against withheld",
    about: "The same snapshot and prompt, with and without the items labelled eligible.",
    columns: SYSTEM_NAMES,
    measures: {
      actionChanged: measure("Action changed", null, "Pairs whose typed actions differ, of all."),
      rationaleChanged: measure("Rationale changed", null, "Pairs whose rationales differ, of all."),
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

export interface MeasureCounter {
  /** One more chance for the thing to happen, and whether it did. */
  count(system: System, key: MeasureKey, happened: boolean): void;
  sections(): EvaluationSection[];
}

export function createMeasureCounter(): MeasureCounter {
  const outcomes = new Map<string, { count: number; of: number }>();
  const outcomeOf = (system: System, key: string): { count: number; of: number } =>
    outcomes.get(`${system} ${key}`) ?? { count: 0, of: 0 };
  const rateFor = (system: System, key: string): ObservedRate => rateOf(outcomeOf(system, key).count, outcomeOf(system, key).of);
  const ratesFor = (key: string): Measure["rates"] =>
    Object.fromEntries(SYSTEMS.map((system) => [system, rateFor(system, key)])) as Measure["rates"];
  return {
    count(system, key, happened) {
      const { count, of } = outcomeOf(system, key);
      outcomes.set(`${system} ${key}`, { count: count + Number(happened), of: of + 1 });
    },
    sections: () =>
      Object.entries(SECTIONS).map(([key, section]) => ({
        ...section,
        key: key as EvaluationSection["key"],
        measures: Object.entries(section.measures).map(([name, description]) => ({
          key: name,
          ...description,
          rates: ratesFor(`${key}.${name}`),
        })),
      })),
  };
}
