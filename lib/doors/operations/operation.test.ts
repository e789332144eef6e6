import { expect, test } from "vitest";
import { z } from "zod";
import { operation, WRITES } from "./operation";

test.each(["operate", "administer", "review", "feed"] as const)("MCP cannot offer an operation that needs %s", (permission) => {
  const plain = { permission, input: z.strictObject({}), output: z.object({}), run: async () => ({}) };
  const mcp = { name: "resume", title: "Resume", description: "Lifts a halt.", annotations: WRITES };

  expect(operation(plain).permission).toBe(permission);
  // @ts-expect-error The compiler refuses it too.
  expect(() => operation({ ...plain, mcp })).toThrow('MCP cannot offer "resume"');
});
