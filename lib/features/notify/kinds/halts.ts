import type { HaltLevel } from "@/lib/core/world/world";
import { formatCount, type KindRules } from "./kind";
import { eachInScope } from "./scope";

const LEVELS: Record<HaltLevel, { done: string; effect: string }> = {
  pause: { done: "paused", effect: "New entries are rejected until an operator resumes." },
  full: { done: "halted", effect: "New entries are rejected until an operator resumes." },
  flatten: {
    done: "halted, to be flattened",
    effect: "The gate closes every position, and rejects new entries until an operator resumes.",
  },
};

/** The note comes last, since a long text is cut at its end. */
const textOf = ({ by, note }: { by: string; note?: string }, ...sentences: string[]): string =>
  [`By ${by}.`, ...sentences, note && `Note: ${note}`].filter(Boolean).join(" ");

export const HALT_KINDS = {
  halt: {
    label: "Halts",
    urgent: true,
    many: (count) => `Trading was paused or halted ${formatCount(count)} times`,
    ...eachInScope(["halt.set", "accounts.halted", "group.halted"], ({ body }, { was, names }) => ({
      title: `${was} ${LEVELS[body.level].done}`,
      text: textOf(body, names, LEVELS[body.level].effect),
    })),
  },
  resume: {
    label: "Resumes",
    urgent: true,
    many: (count) => `Trading was resumed ${formatCount(count)} times`,
    ...eachInScope(["halt.lifted", "accounts.resumed", "group.resumed"], ({ body }, { was, names }) => ({
      title: `${was} resumed`,
      text: textOf(body, names),
    })),
  },
} satisfies KindRules;
