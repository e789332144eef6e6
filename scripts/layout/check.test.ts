import { expect, test } from "vitest";
import { layoutProblems } from "./check";

const problemsOf = (imports: Record<string, string[]>) => layoutProblems(new Map(Object.entries(imports)));

test("imports that point down, and a feature's use of another's index, are in order", () => {
  const imports = {
    "app/page.tsx": ["components/ui/card.tsx", "lib/features/audit/export.ts"],
    "lib/features/audit/export.ts": ["lib/features/history/index.ts", "db/log.ts"],
    "testing/desk.ts": ["lib/gate/desk.ts"],
  };
  expect(problemsOf(imports)).toEqual([]);
});

test.each([
  ["lib/gate/desk.ts", "lib/features/memory/index.ts", "imports point one way"],
  ["components/ui/card.tsx", "app/layout.tsx", "imports point one way"],
  ["lib/gate/desk.ts", "testing/fakes/broker.ts", "not part of the product"],
  ["lib/features/audit/export.ts", "lib/features/history/trades/store.ts", "only through its index.ts"],
])("%s may not import %s", (file, imported, reason) => {
  expect(problemsOf({ [file]: [imported] })).toEqual([expect.stringContaining(reason)]);
});

test("a circle of folders is found although no file is in one, and each step is named", () => {
  const imports = { "db/a.ts": ["db/x/a.ts"], "db/x/b.ts": ["db/y/a.ts"], "db/y/b.ts": ["db/b.ts"] };
  expect(problemsOf(imports)).toEqual([
    "These folders import each other: db/a.ts imports db/x/a.ts; db/x/b.ts imports db/y/a.ts; db/y/b.ts imports db/b.ts.",
  ]);
});

test("two features may not use each other, even from sub-folders that their indexes leave out", () => {
  const imports = {
    "lib/features/a/jobs/run.ts": ["lib/features/b/index.ts"],
    "lib/features/b/jobs/run.ts": ["lib/features/a/index.ts"],
  };
  expect(problemsOf(imports)).toEqual([expect.stringContaining("import each other")]);
});

test("a folder may have 30 source files, and not 31", () => {
  const folderOf = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`db/${n}.ts`, []]));
  expect(problemsOf(folderOf(30))).toEqual([]);
  expect(problemsOf(folderOf(31))).toEqual(["db has 31 source files, and may have 30."]);
});
