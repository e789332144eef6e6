import { RULES } from "@/lib/core/rules";
import { STAGES, type Stage } from "@/lib/core/verdict";
import { TOOLS, type Tool } from "@/lib/doors/mcp/tools";
import { apiPage } from "./api-page";
import { cliPage } from "./cli-page";
import { fieldTables } from "./fields";
import { groupLimitsPage, mandatePage } from "./mandate-page";
import { code, linkTo, page, prose, table } from "./markdown";

export const REFERENCE_FOLDER = new URL("../../docs/reference/", import.meta.url);

function tableOf(stage: Stage): string[] {
  const rows = Object.entries(RULES)
    .filter(([, reason]) => reason.stage === stage)
    .map(([name, { label, failure, unit, advice }]) => [code(name), label, failure, unit, advice]);
  return rows.length === 0
    ? []
    : [`## Stage: ${stage}`, table(["Code", "Rule", "Given when", "Unit", "What the agent is told"], rows)];
}

function reasonCodesPage(): string {
  return page("Reason codes", [
    "A decision's `codes` say why it got its [verdict](../start/gate.md#verdicts). Its `checks` give each rule's `actual` and `limit`, in the unit below. The stage is where along the path the trade was lost.",
    ...STAGES.flatMap(tableOf),
  ]);
}

function markOf({ annotations }: Tool): string {
  if (annotations.readOnlyHint) return "Marked read-only.";
  return annotations.destructiveHint ? "Marked destructive." : "Marked as writing.";
}

function mcpPage(): string {
  return page("MCP tools", [
    `Each tool, in the words that the model is given. [MCP](../connect/mcp.md) says how to connect. A caller that reaches only one account may leave out a required ${code("account")}. A key marked ${code("?")} is optional.`,
    TOOLS.map((tool) => linkTo(tool.name)).join(", "),
    ...TOOLS.flatMap((tool) => [`## ${tool.name}`, prose(tool.description), markOf(tool), ...fieldTables(tool.input)]),
  ]);
}

/** By file name. A page that is listed here is written by `npm run docs`, and tested against the code. */
export const REFERENCE_PAGES: Record<string, () => string | Promise<string>> = {
  "api.md": apiPage,
  "cli.md": cliPage,
  "mcp.md": mcpPage,
  "mandate.md": mandatePage,
  "group-limits.md": groupLimitsPage,
  "reason-codes.md": reasonCodesPage,
};
