import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments, visit } from "yaml";
import type { z } from "zod";
import { decodeText } from "./decode-text";
import { type InputProblem, messageOf, problemsOf, type Refusal, refusal } from "./errors";

export const MAX_YAML_BYTES = 1_048_576;
const MAX_ALIASES = 1000;
const MAX_DEPTH = 32;
const MAX_VALUES = 200_000;
const MAX_PROBLEMS_SHOWN = 5;
/** A float holds this many digits exactly. */
const SAFE_DIGITS = 15;

type Path = InputProblem["path"];

export interface YamlDocument {
  fileName: string;
  value: unknown;
  /** The line of the deepest part of the path that is written in the file. */
  lineOf(path: Path): number;
}

const fault = (fileName: string, line: number, message: string): Refusal =>
  refusal("invalid_input", `${fileName}, line ${line}: ${message}`);

function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const part of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === String(part)) : undefined;
    const place: unknown = isSeq(node) ? node.items[Number(part)] : pair?.key;
    if (!isNode(place)) break;
    offset = place.range?.[0] ?? offset;
    node = pair ? pair.value : place;
  }
  return offset;
}

/** Refuses what would be misread, and keeps the digits of a number that a float would round. */
function checkNodes(document: Document, faultAt: (node: unknown, message: string) => Refusal): void {
  const anchors = new Set<string>();
  let aliases = 0;
  visit(document, (_key, node) => {
    if (isAlias(node)) {
      if (++aliases > MAX_ALIASES) throw faultAt(node, `more than the limit of ${MAX_ALIASES} aliases`);
      if (!anchors.has(node.source)) throw faultAt(node, `*${node.source} names no anchor above it in this document`);
    } else if (isNode(node) && node.anchor) anchors.add(node.anchor);
    if (isScalar(node) && typeof node.value === "number" && node.source && node.source.length > SAFE_DIGITS)
      node.value = node.source;
    if (!isMap(node)) return;
    const keys = new Set<string>();
    for (const { key } of node.items) {
      const name = String(key);
      if (name === "__proto__") throw faultAt(key, `${name}: unknown key`);
      if (keys.has(name)) throw faultAt(key, `${name.slice(0, 80)}: the key is given twice`);
      keys.add(name);
    }
  });
}

/** Aliases can make a small file a huge or endless value. */
function checkExpandedSize(value: unknown): void {
  let values = 0;
  const walk = (part: unknown, depth: number): void => {
    if (depth > MAX_DEPTH) throw new Error(`nested deeper than the limit of ${MAX_DEPTH} levels`);
    if (++values > MAX_VALUES) throw new Error(`more than the limit of ${MAX_VALUES} values`);
    if (typeof part === "object" && part !== null) for (const child of Object.values(part)) walk(child, depth + 1);
  };
  walk(value, 0);
}

/** The parser's own words do not help with what copying from a page or a chat leaves behind. */
function syntaxMessage(line: string, parserMessage: string): string {
  if (line.startsWith("```")) return "remove the ``` lines around the text";
  return line.includes("\u00A0") ? "the line holds a no-break space; type a plain space in its place" : parserMessage;
}

/** Every document of a YAML or JSON file that is not empty. */
export function readYamlDocuments(source: Uint8Array | string, fileName: string): YamlDocument[] {
  if (source.length > MAX_YAML_BYTES)
    throw refusal("too_large", `${fileName}: larger than the limit of ${MAX_YAML_BYTES} bytes.`);
  const text = (typeof source === "string" ? source : decodeText(source)).replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  if (text.includes("\0")) throw refusal("invalid_input", `${fileName}: not a text file. Save it as YAML or JSON.`);

  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const documents = parseAllDocuments(text, {
    lineCounter,
    merge: true,
    stringKeys: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "error",
  });

  return documents.flatMap((document): YamlDocument[] => {
    const lineOf = (path: Path): number => lineAt(offsetOf(document, path));
    const problem = document.errors[0] ?? document.warnings[0];
    if (problem) {
      const line = lineAt(problem.pos[0]);
      throw fault(fileName, line, syntaxMessage(text.split("\n")[line - 1] ?? "", problem.message));
    }
    checkNodes(document, (node, message) => fault(fileName, lineAt((isNode(node) && node.range?.[0]) || 0), message));
    try {
      const value: unknown = document.toJS({ maxAliasCount: MAX_ALIASES * 10 });
      checkExpandedSize(value);
      return value === null ? [] : [{ fileName, value, lineOf }];
    } catch (error) {
      throw fault(fileName, lineOf([]), messageOf(error));
    }
  });
}

export function refuseDocument({ fileName, lineOf }: YamlDocument, problems: readonly InputProblem[]): Refusal {
  const lines = problems
    .slice(0, MAX_PROBLEMS_SHOWN)
    .map(({ path, message }) => `${fileName}, line ${lineOf(path)}: ${path.length > 0 ? `${path.join(".")}: ` : ""}${message}`);
  if (problems.length > lines.length) lines.push(`and ${problems.length - lines.length} more`);
  return refusal("invalid_input", lines.join("\n"));
}

/** Parses, or refuses with `invalid_input` naming the file, line and key of each fault. */
export function parseYamlDocument<Schema extends z.ZodType>(schema: Schema, document: YamlDocument): z.output<Schema> {
  const result = schema.safeParse(document.value);
  if (result.success) return result.data;
  throw refuseDocument(document, problemsOf(result.error));
}

/** For a file that holds one document. `kind` names such a file, and `needs` says what an empty one lacks. */
export function readSingleDocument(source: Uint8Array | string, fileName: string, kind: string, needs: string): YamlDocument {
  const [document, second] = readYamlDocuments(source, fileName);
  if (!document) throw refusal("invalid_input", `${fileName}: the file is empty. ${needs}`);
  if (second) throw refuseDocument(second, [{ path: [], message: `a second document begins here, but ${kind} holds one` }]);
  return document;
}
