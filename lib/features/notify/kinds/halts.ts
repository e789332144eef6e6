import { eachOf, formatCount, type KindRules } from "./kind";

export const HALT_KINDS = {
  halt: {
    label: "Halts",
    urgent: true,
    many: (count) => `The account was paused or halted ${formatCount(count)} times`,
    ...eachOf(["halt.set"], ({ body, account }) => ({
      title: body.level === "full" ? "An account was halted" : "An account was paused",
      text: `By ${body.by}. New entries are rejected until an operator resumes it.`,
      path: `/accounts/${account}`,
    })),
  },
} satisfies KindRules;
