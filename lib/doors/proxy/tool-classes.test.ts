import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { FAKE_TOOL_NAMES } from "@/testing/fakes/alpaca/mcp-tools";
import { EXIT_TOOLS } from "./exit-tools";
import { ORDER_TOOLS } from "./order-tools";
import { classOf } from "./tool-classes";

const SAMPLE = "../shared/samples/alpaca-mcp/tools.json";
const own = [...ORDER_TOOLS, ...EXIT_TOOLS].map(({ listing }) => listing);
const ofKind = (kind: string) => FAKE_TOOL_NAMES.filter((name) => classOf(name)?.kind === kind);

test("each of the 69 tools has a class, and a later one has none", () => {
  expect(FAKE_TOOL_NAMES.filter((name) => classOf(name) === null)).toEqual([]);
  expect([ofKind("reading").length, ofKind("gated").length, ofKind("refused").length]).toEqual([52, 7, 10]);
  expect(ofKind("reading").filter((name) => !name.startsWith("get_"))).toEqual([]);
  expect(own.map(({ name }) => name)).toEqual(expect.arrayContaining(ofKind("gated")));
  expect(["get_something_new", "constructor", ""].map(classOf)).toEqual([null, null, null]);
});

test.skipIf(!existsSync(SAMPLE))("each tool of the real list has a class, and a gated one takes all of its arguments", () => {
  const listed = JSON.parse(readFileSync(SAMPLE, "utf8"));
  for (const { name, inputSchema } of listed.tools ?? listed) {
    expect(classOf(name), name).not.toBeNull();
    if (classOf(name)?.kind !== "gated") continue;
    const ours = own.find((tool) => tool.name === name)?.inputSchema;
    expect(Object.keys(ours?.properties ?? {})).toEqual(
      expect.arrayContaining([...Object.keys(inputSchema.properties), "rationale"]),
    );
    expect(ours?.required ?? []).toEqual(inputSchema.required ?? []);
  }
});
