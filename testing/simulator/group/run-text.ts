import { Document, isMap, isSeq, parse } from "yaml";
import type { LogEvent } from "@/lib/core/events/events";
import type { Opening, Step } from "./model/script";
import type { GroupRun, Played } from "./simulate";

interface SavedRun {
  title: string;
  opening: Opening;
  steps: Step[];
}

/** YAML, with a line for each step. */
export function runText(title: string, { opening, played, violation }: GroupRun): string {
  const about = violation && `${violation.invariant}: ${violation.detail}.`;
  const saved = { title, about, opening, steps: played.map(({ turn }) => turn) };
  const document = new Document(saved, { aliasDuplicateObjects: false });
  const steps = document.get("steps");
  if (isSeq(steps)) for (const step of steps.items) if (isSeq(step) || isMap(step)) step.flow = true;
  return document.toString({ lineWidth: 0 });
}

export function readRun(text: string): SavedRun {
  const saved: Partial<SavedRun> | null = parse(text);
  if (!saved?.opening?.groups || !Array.isArray(saved.steps))
    throw new Error("This is not a run that the simulator saved with --group: it needs opening.groups and steps.");
  return { title: saved.title ?? "The run", opening: saved.opening, steps: saved.steps };
}

function eventText(event: LogEvent): string {
  const { type, account, body } = event;
  const owner = account ?? ("group" in body ? body.group : "");
  if (event.type === "decision.judged") return `${owner} ${type}: ${event.body.summary}`;
  if (event.type === "equity.read") return `${owner} ${type}: ${event.body.risk.equity}, ${JSON.stringify(event.body.exposure)}`;
  if (event.type !== "group.read" && event.type !== "group.set") return `${owner} ${type}`;
  const { equity, dayStartEquity, peakEquity } = event.body.book.risk;
  return `${owner} ${type}: equity ${equity}, the day's start ${dayStartEquity}, peak ${peakEquity}`;
}

const stepText = ({ turn, results, logged }: Played, index: number): string[] => [
  ...turn.map(({ kind, args, gate = 0 }, n) => {
    const error = results[n]?.error;
    return `${index + 1}. gate ${gate}: ${kind} ${JSON.stringify(args)}${error ? ` (${error})` : ""}`;
  }),
  ...logged.map((event) => `     ${eventText(event)}`),
];

/** Each call, and the events that its step logged. */
export const traceOf = ({ played, ending }: GroupRun): string => [...played, ...ending].flatMap(stepText).join("\n");
