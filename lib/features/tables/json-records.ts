import { createScanner, findNodeAtLocation, type ParseError, parse, parseTree, printParseErrorCode } from "jsonc-parser";
import { type Refusal, refusal } from "@/lib/core/errors";
import type { JsonRecord } from "@/lib/core/history/json-record";

const MAX_JSON_DEPTH = 16;

interface Span {
  start: number;
  end: number;
}

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n|\r|\n/).length;

/**
 * The objects of a JSON array, of several arrays (pages, nested or one after another), or of JSON Lines.
 * Anything else is refused with its line.
 */
export function readJsonRecords(text: string, fileName: string): JsonRecord[] {
  const fault = (offset: number, message: string): Refusal =>
    refusal("invalid_input", `${fileName}, line ${lineAt(text, offset)}: ${message}`);
  const { documents, objects, stray } = outline(text, fault);

  const values = documents.flatMap(({ start, end }): unknown[] => {
    const errors: ParseError[] = [];
    const value: unknown = parse(text.slice(start, end), errors, { allowTrailingComma: true });
    const [first] = errors;
    if (first)
      throw fault(start + first.offset, describeSyntaxError(first, start + first.offset + first.length >= text.trimEnd().length));
    return [value].flat(MAX_JSON_DEPTH);
  });
  if (stray !== null) throw fault(stray, "expected a record in { }.");

  return objects.map(({ start, end }, index) => ({
    value: values[index] as Record<string, unknown>,
    lineOf: (field) => {
      const tree = parseTree(text.slice(start, end));
      const node = tree && field !== undefined ? findNodeAtLocation(tree, [field]) : undefined;
      return lineAt(text, start + (node?.offset ?? 0));
    },
  }));
}

function describeSyntaxError({ error }: ParseError, atEnd: boolean): string {
  const cause = printParseErrorCode(error)
    .replace(/(?<=.)[A-Z]/g, " $&")
    .toLowerCase();
  return `this is not valid JSON (${cause}).${atEnd ? " The file may have been cut short." : ""}`;
}

interface Outline {
  documents: Span[];
  /** The outermost objects. */
  objects: Span[];
  /** The offset of the first array item that is neither an object nor an array. */
  stray: number | null;
}

/** Goes by tokens alone, so that the nesting limit is applied before anything recurses. */
function outline(text: string, fault: (offset: number, message: string) => Refusal): Outline {
  const found: Outline = { documents: [], objects: [], stray: null };
  const open: string[] = [];
  const begin = (spans: Span[], start: number): number => spans.push({ start, end: text.length });
  const finish = (spans: Span[], end: number): void => {
    const last = spans.at(-1);
    if (last) last.end = end;
  };

  const scanner = createScanner(text, true);
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const offset = scanner.getTokenOffset();
    const token = text.charAt(offset);
    if (token === "{" || token === "[") {
      if (open.length === 0) begin(found.documents, offset);
      if (token === "{" && !open.includes("{")) begin(found.objects, offset);
      if (open.push(token) > MAX_JSON_DEPTH)
        throw fault(offset, `it is nested deeper than the limit of ${MAX_JSON_DEPTH} levels.`);
    } else if (open.length === 0) {
      if (token !== ",") throw fault(offset, "expected a JSON array of records, which starts with [.");
    } else if (token === "}" || token === "]") {
      if (open.pop() === "{" && !open.includes("{")) finish(found.objects, offset + 1);
      if (open.length === 0) finish(found.documents, offset + 1);
    } else if (token !== "," && !open.includes("{")) {
      found.stray ??= offset;
    }
  }
  return found;
}
