import { type Document, isMap, type Node, parseDocument, visit } from "yaml";
import { messageOf, problemsOf } from "@/lib/core/errors";
import { readMandate } from "@/lib/core/mandate/file";
import { mapValues } from "@/lib/core/records";
import { KEYS, MANDATE_KEYS, type Mandate, type MandateKey, mandateSchema } from "@/lib/core/rules";
import type { KeyDefinition } from "@/lib/core/rules/rule";
import { readYamlDocuments } from "@/lib/core/yaml-document";

const FILE_NAME = "Mandate";

/** The YAML is the draft. `typed` keeps a field's text as it was typed, such as a list that ends in a comma. */
export interface MandateDraft {
  yaml: string;
  typed: Partial<Record<MandateKey, string[]>>;
}

interface DraftProblem {
  key?: MandateKey;
  /** Where in that key's value, such as a window's index and its field. */
  place?: (string | number)[];
  line: number;
  message: string;
}

export interface DraftReading {
  /** Null while the YAML cannot be read as keys and values. */
  values: Record<string, unknown> | null;
  /** Null while there is a problem. */
  mandate: Mandate | null;
  problems: DraftProblem[];
}

/** What an input of several rows is given. The draft's values may have any shape, since they can be typed as YAML. */
export interface RowsProps {
  values: Record<string, unknown>;
  currency: string;
  isFaulty(...place: (string | number)[]): boolean;
  /** Undefined removes the key. */
  onChange(value: unknown): void;
}

export const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
export const textOf = (value: unknown): string => (isRecord(value) ? JSON.stringify(value) : String(value ?? ""));

/** A number where that changes no digit, so that the YAML shows it without quotes. */
export const scalarOf = (text: string): string | number =>
  /^[\d.]+$/.test(text) && String(Number(text)) === text ? Number(text) : text;

export function readDraft({ yaml }: MandateDraft): DraftReading {
  try {
    const [document, second] = readYamlDocuments(yaml, FILE_NAME);
    if (!document || second || !isRecord(document.value) || Array.isArray(document.value)) {
      return { values: null, mandate: readMandate(yaml, FILE_NAME), problems: [] };
    }
    const { data = null, error } = mandateSchema.safeParse(document.value);
    const problems = (error ? problemsOf(error) : []).map(({ path, message }) => ({
      key: MANDATE_KEYS.find((key) => key === path[0]),
      place: path.slice(1),
      line: document.lineOf(path),
      message: `${path.join(".")}: ${message}`,
    }));
    return { values: document.value, mandate: data, problems };
  } catch (error) {
    const [, line = 1, message = ""] = /^(?:Mandate(?:, line (\d+))?: )?([\s\S]*)/.exec(messageOf(error)) ?? [];
    return { values: null, mandate: null, problems: [{ line: Number(line), message }] };
  }
}

const UNIT_WORDS: Partial<Record<KeyDefinition["kind"], string>> = {
  times: "× equity",
  list: "separated by commas",
  qty: "units",
  percent: "%",
  bps: "bps",
  days: "days",
  seconds: "seconds",
};

export const unitOf = (key: MandateKey, currency: string): string | undefined =>
  KEYS[key].kind === "money" ? currency : UNIT_WORDS[KEYS[key].kind];

/** What a field's inputs show for a value. */
export function textsOf(key: MandateKey, value: unknown): string[] {
  const { parts, kind } = KEYS[key];
  if (parts) return Object.keys(parts.labels).map((part) => textOf(isRecord(value) ? value[part] : undefined));
  return [kind === "list" && Array.isArray(value) ? value.map(textOf).join(", ") : textOf(value)];
}

function valueFrom(key: MandateKey, texts: string[]): unknown {
  const { parts, kind } = KEYS[key];
  const [text = ""] = texts;
  if (kind === "list") return text.split(/[,\n]/).flatMap((symbol) => symbol.trim() || []);
  if (texts.every((each) => each.trim() === "")) return undefined;
  if (kind === "prose") return text;
  if (kind === "switch") return text === "true";
  const scalars = texts.map((each) => scalarOf(each.trim()));
  if (!parts) return scalars[0];
  return "0" in parts.labels
    ? scalars
    : Object.fromEntries(Object.keys(parts.labels).map((part, index) => [part, scalars[index]]));
}

/** A list or a map takes one line. One that holds others takes a line for each. */
function nodeOf(document: Document, value: unknown): Node {
  const isNested = isRecord(value) && Object.values(value).some(isRecord);
  const node = document.createNode(value, { flow: isRecord(value) && !isNested });
  if (isNested) visit(node, { Collection: (_key, part) => void Object.assign(part, { flow: part !== node }) });
  return node;
}

/** Sets one key in place, so that comments and the other keys stay as they were written. */
function withValue(yaml: string, key: string, value: unknown): string {
  const document = parseDocument(yaml);
  if (value !== undefined && value !== null) document.set(key, nodeOf(document, value));
  else if (isMap(document.contents)) document.delete(key);
  return document.toString({ flowCollectionPadding: false, verifyAliasOrder: false });
}

export const withField = (draft: MandateDraft, key: MandateKey, texts: string[]): MandateDraft => ({
  yaml: withValue(draft.yaml, key, valueFrom(key, texts)),
  typed: { ...draft.typed, [key]: texts },
});

/** For a key whose inputs are rows, and which edits its value itself. */
export const withRows = (draft: MandateDraft, key: MandateKey, value: unknown): MandateDraft => ({
  ...draft,
  yaml: withValue(draft.yaml, key, value),
});

function draftValueOf(mandate: Mandate, key: MandateKey): unknown {
  if (mandate[key] === undefined || key === "tradingHours") return mandate[key];
  if (key !== "perSymbol") return valueFrom(key, textsOf(key, mandate[key]));
  return mapValues(mandate.perSymbol ?? {}, (own) => mapValues(own as Record<string, string>, scalarOf));
}

/** A mandate as a draft, with any suggested values in place of its own. A null removes a limit. */
export function draftOf(mandate: Mandate, suggested: Record<string, unknown> = {}): MandateDraft {
  const own = MANDATE_KEYS.map((key) => [key, draftValueOf(mandate, key)] as const);
  const yaml = [...own, ...Object.entries(suggested)].reduce((text, [key, value]) => withValue(text, key, value), "symbols: []");
  return { yaml, typed: {} };
}
