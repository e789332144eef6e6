import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { expect, test } from "vitest";
import { anchorOf } from "./markdown";

const ROOT = resolve(import.meta.dirname, "../..");
const README = join(ROOT, "README.md");
const DOCS = readdirSync(join(ROOT, "docs"), { recursive: true, encoding: "utf8" })
  .filter((name) => /\.(md|png)$/.test(name))
  .map((name) => join(ROOT, "docs", name));
const PAGES = [README, ...DOCS.filter((file) => file.endsWith(".md"))];

const outsideFences = (page: string) => readFileSync(page, "utf8").replace(/^ *```[\s\S]*?^ *```/gm, "");
const anchorsIn = (page: string) => [...outsideFences(page).matchAll(/^#+ (.+)$/gm)].map(([, heading = ""]) => anchorOf(heading));

function linksIn(page: string) {
  const text = outsideFences(page).replace(/`[^`\n]*`/g, "");
  return [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([written, path, anchor]) => ({
    place: `${relative(ROOT, page)}: ${written}`,
    file: path ? resolve(dirname(page), path) : page,
    anchor,
  }));
}

test("every link in the manual leads to a file and a heading that exist", () => {
  const broken = PAGES.flatMap(linksIn).filter(
    ({ file, anchor }) => !existsSync(file) || (anchor !== undefined && !anchorsIn(file).includes(anchor)),
  );
  expect(broken.map(({ place }) => place)).toEqual([]);
});

test("every page and picture can be reached from the README", () => {
  const reached = new Set([README]);
  for (const page of reached) if (PAGES.includes(page)) for (const { file } of linksIn(page)) reached.add(file);
  expect(DOCS.filter((file) => !reached.has(file)).map((file) => relative(ROOT, file))).toEqual([]);
});

test("every npm script that the manual names exists", () => {
  const { scripts } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const named = PAGES.flatMap((page) => [...readFileSync(page, "utf8").matchAll(/npm run ([\w:-]*\w)/g)].map(([, name]) => name));
  expect(named.filter((name = "") => !(name in scripts))).toEqual([]);
});
