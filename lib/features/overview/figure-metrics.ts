import type { DecimalText } from "@/lib/core/decimal";
import type { SampledFigures, SampledGroup } from "./sampled-figures";

// These have some fifteen series for each account. The server's registry would format them all on the gate's thread, so they are
// written in Prometheus's text format here, in the query worker.

type Labels = Record<string, string>;
type Sample = [value: DecimalText | number | null | undefined, labels?: Labels];
type Gauge<Subject> = [name: string, help: string, samplesOf: (subject: Subject) => Sample[]];

const limitSamples =
  (figure: "used" | "limit") =>
  ({ limits }: SampledFigures): Sample[] =>
    limits.map(({ name, unit, asset, [figure]: value }) => [
      value,
      { limit: name, unit, ...(asset && { asset: asset.name, side: asset.side }) },
    ]);

const FIGURE_GAUGES: Gauge<SampledFigures>[] = [
  ["equity", "Equity at the last reading.", ({ equity }) => [[equity]]],
  [
    "exposure",
    "The value of the positions and open entries on one side.",
    ({ exposure }) => [
      [exposure?.long, { side: "long" }],
      [exposure?.short, { side: "short" }],
    ],
  ],
  ["limit", "Each limit that is set.", limitSamples("limit")],
  ["limit_used", "How much of each limit is in use, in the limit's unit.", limitSamples("used")],
];

const GROUP_GAUGES: Gauge<SampledGroup>[] = [
  ...FIGURE_GAUGES,
  ["halted", "1 under a halt of the group's own, of any level.", ({ isHalted }) => [[Number(isHalted)]]],
  ["latched", "1 while the group's daily loss or drawdown limit stops its members.", ({ isLatched }) => [[Number(isLatched)]]],
  ["members", "The accounts in the group.", ({ members }) => [[members]]],
  ["members_unread", "Members with no fresh, reconciled read.", ({ unreadMembers }) => [[unreadMembers]]],
];

const spelled = (labels: Labels): string[] =>
  Object.entries(labels).map(([name, value]) => `${name}="${value.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n")}"`);

function gaugeLines<Subject extends SampledFigures>(kind: string, gauges: Gauge<Subject>[], subjects: Subject[]): string[] {
  const named = subjects.map((subject) => {
    const { name, evidence, currency } = subject;
    return { subject, common: spelled({ [kind]: name, evidence, currency }).join(",") };
  });
  return gauges.flatMap(([suffix, help, samplesOf]) => {
    const metric = `countersign_${kind}_${suffix}`;
    const lines = [`# HELP ${metric} ${help}`, `# TYPE ${metric} gauge`];
    for (const { subject, common } of named) {
      for (const [value, labels = {}] of samplesOf(subject)) {
        if (value !== null && value !== undefined) lines.push(`${metric}{${[common, ...spelled(labels)].join(",")}} ${value}`);
      }
    }
    return lines;
  });
}

/** A figure that is not known has no series. */
export const figureMetrics = ({ accounts, groups }: { accounts: SampledFigures[]; groups: SampledGroup[] }): string =>
  `${[...gaugeLines("account", FIGURE_GAUGES, accounts), ...gaugeLines("group", GROUP_GAUGES, groups)].join("\n")}\n`;
