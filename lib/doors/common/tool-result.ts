import type { CallToolResult } from "@modelcontextprotocol/server";

const asText = (value: object): CallToolResult["content"] => [{ type: "text", text: JSON.stringify(value) }];

export const toolResult = (value: object): CallToolResult => ({ content: asText(value), structuredContent: value });
export const toolError = (value: { error: object }): CallToolResult => ({ isError: true, content: asText(value) });
