import type { Tool } from "@/lib/doors/mcp/tool";
import { TOOLS } from "@/lib/doors/mcp/tools";
import { fieldTables } from "./fields";
import { code, linkTo, page, prose } from "./markdown";

function markOf({ annotations }: Tool): string {
  if (annotations.readOnlyHint) return "Marked read-only.";
  return annotations.destructiveHint ? "Marked destructive." : "Marked as writing.";
}

export function mcpPage(): string {
  return page("MCP tools", [
    `Each tool, in the words that the model is given. [MCP](../mcp.md) says how to connect. A caller that reaches only one account may leave out a required ${code("account")}. A key marked ${code("?")} is optional.`,
    TOOLS.map((tool) => linkTo(tool.name)).join(", "),
    ...TOOLS.flatMap((tool) => [`## ${tool.name}`, prose(tool.description), markOf(tool), ...fieldTables(tool.input)]),
  ]);
}
