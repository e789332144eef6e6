import { messageOf } from "@/lib/core/errors";
import type { Trust, Verification } from "../signing/format";
import { verifyExport } from "../verify/verify-export";
import { unescapeText } from "./markup";
import { BUNDLE_LAYOUT, drawBundle, RECORD_CLOSES, RECORD_OPENS } from "./page";

const LAYOUT_TAG = /^<meta name="countersign-bundle" content="(\d{1,6})">$/m;
const EXCERPT_CHARACTERS = 60;

/** Tells a bundle from an export by how the file begins. */
export const looksLikeBundle = (opening: string): boolean => opening.trimStart().startsWith("<");

const unreadable = (message: string): Verification => ({
  verified: false,
  checked: 0,
  firstBreakAt: null,
  break: { kind: "unreadable", message },
  notProved: [],
});

function firstDifference(found: string[], drawn: string[]): Verification["break"] {
  for (let index = 0; index < Math.max(found.length, drawn.length); index++) {
    const [ours = "", theirs = ""] = [drawn[index], found[index]];
    if (drawn[index] === found[index]) continue;
    let column = 0;
    while (column < ours.length && ours[column] === theirs[column]) column++;
    const from = Math.max(0, column - EXCERPT_CHARACTERS / 3);
    const excerpt = (line: string): string => JSON.stringify(line.slice(from, from + EXCERPT_CHARACTERS));
    const message = `The page reads ${excerpt(theirs)} where its record gives ${excerpt(ours)}.`;
    return { kind: "view_changed", message, line: index + 1 };
  }
  return null;
}

/** Verifies the record inside a bundle, then that the file is exactly the page which that record draws. */
export async function verifyBundle(file: string, trust: Trust = {}): Promise<Verification> {
  // Mail and version control add these, and a browser shows none of them.
  const text = file
    .replace(/^\uFEFF/, "")
    .replaceAll("\r\n", "\n")
    .trimEnd();
  const layout = LAYOUT_TAG.exec(text)?.[1];
  if (!layout) return unreadable("This is not an evidence bundle as it was downloaded. A browser's Save As rewrites one.");
  if (Number(layout) !== BUNDLE_LAYOUT)
    return unreadable(`This bundle has layout ${layout}, and this program reads layout ${BUNDLE_LAYOUT}.`);

  const fileLines = text.split("\n");
  const start = fileLines.indexOf(RECORD_OPENS) + 1;
  const end = fileLines.indexOf(RECORD_CLOSES, start);
  if (start === 0 || end < 0) return unreadable("The bundle's record is missing or cut short.");
  const lines = fileLines.slice(start, end).map(unescapeText);

  const record = await verifyExport(lines, trust);
  if (record.break?.line) return { ...record, break: { ...record.break, line: record.break.line + start } };
  if (!record.verified) return record;

  let fault: Verification["break"];
  try {
    fault = firstDifference(fileLines, drawBundle(lines).trimEnd().split("\n"));
  } catch (error) {
    fault = {
      kind: "unreadable",
      message: `The bundle's record is not the complete trace of one decision: ${messageOf(error)}.`,
    };
  }
  return { ...record, verified: fault === null, break: fault };
}
