/** HTML that is safe to place as it is. Anything else that enters a template is escaped. */
export class Markup {
  constructor(readonly html: string) {}
}

type Part = Markup | string | number | false | null | undefined | Part[];

/** Control characters but newline and tab, and the marks that reorder or break a line. */
const INVISIBLE = /[^\P{Cc}\n\t]|[\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]|\p{Cs}/gu;

export const escapeText = (text: string): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export const unescapeText = (text: string): string =>
  text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

const spelledOut = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

function htmlOf(part: Part): string {
  if (part instanceof Markup) return part.html;
  if (Array.isArray(part)) return part.map(htmlOf).join("");
  if (part === false || part === null || part === undefined) return "";
  return escapeText(String(part).replaceAll("\r\n", "\n").replace(INVISIBLE, spelledOut)).replaceAll('"', "&quot;");
}

/** Not React: a bundle is verified by drawing it again, so its bytes must not depend on a library's version. */
export const markup = (template: TemplateStringsArray, ...parts: Part[]): Markup =>
  new Markup(template.map((text, index) => text + htmlOf(parts[index])).join(""));

export const spacedWords = (code: string): string => code.replace(/[._]/g, " ").replace(/^./, (first) => first.toUpperCase());

const textOf = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

const MAX_FIELD_DEPTH = 6;

/** A value's leaves under their dotted paths, in the order of their keys. A list of plain values is one leaf. */
export function fieldsOf(value: unknown, path: string[] = []): [string, string][] {
  if (value === undefined) return [];
  const isLeaf =
    typeof value !== "object" ||
    value === null ||
    path.length === MAX_FIELD_DEPTH ||
    Object.keys(value).length === 0 ||
    (Array.isArray(value) && value.every((item) => typeof item !== "object"));
  if (isLeaf) return [[path.join("."), textOf(value)]];
  const entries = Array.isArray(value) ? Object.entries(value) : Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return entries.flatMap(([key, inner]) => fieldsOf(inner, [...path, key]));
}

/** Leaves out a row that has no value. */
export function facts(rows: [string, Part][]): Markup {
  const given = rows.filter(([, value]) => value !== undefined && value !== null && value !== false);
  return markup`<dl>\n${given.map(([name, value]) => markup`<dt>${name}</dt><dd>${value}</dd>\n`)}</dl>\n`;
}

export function htmlTable(header: string[], rows: Part[][]): Markup {
  const head = header.map((name) => markup`<th>${name}</th>`);
  const body = rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`);
  return markup`<table>\n<thead><tr>${head}</tr></thead>\n<tbody>\n${body}</tbody>\n</table>\n`;
}

export const badge = (tone: "good" | "warn" | "bad" | "plain", word: string): Markup =>
  markup`<b class="badge ${tone}">${word}</b>`;

export const folded = (title: Part, body: Markup): Markup => markup`<details><summary>${title}</summary>\n${body}</details>\n`;

export const htmlSection = (title: string, body: Part): Markup => markup`<section>\n<h2>${title}</h2>\n${body}</section>\n`;

/** A browser drops the first newline of a `pre`, so the text's own is kept. */
export const block = (value: unknown): Markup => markup`<pre>\n${textOf(value)}</pre>\n`;
