export const IN_MEMORY = ":memory:";

export type SqlValue = string | number | null | Uint8Array;

export interface RawStatement {
  sql: string;
  args: readonly SqlValue[];
}

export interface SqlResult {
  columns: readonly string[];
  rows: SqlValue[][];
  changes: number;
}

export type Read = (statement: RawStatement) => Promise<SqlResult>;

/** What differs between a local file and a libSQL server. */
export interface Driver {
  read: Read;
  /** One transaction. */
  write(statements: readonly RawStatement[]): Promise<SqlResult[]>;
  readConsistently<T>(work: (read: Read) => Promise<T>): Promise<T>;
  close(): void;
}

/** libSQL binds every number as a float, which a text column would keep as "1.0", and aborts the process on some other types. */
export function toBound(value: unknown): SqlValue | bigint {
  // Text is read back only as far as its first NUL.
  if (typeof value === "string") return value.includes("\0") ? value.replaceAll("\0", "\uFFFD") : value;
  if (value === null || value instanceof Uint8Array) return value;
  if (typeof value === "number" && Number.isFinite(value)) return Number.isSafeInteger(value) ? BigInt(value) : value;
  if (typeof value === "boolean") return BigInt(value);
  throw new TypeError(`SQL takes text, finite numbers, bytes and null, not ${typeof value === "number" ? value : typeof value}.`);
}

export function fromColumn(value: unknown): SqlValue {
  return typeof value === "object" && value !== null ? new Uint8Array(value as ArrayBuffer) : (value as SqlValue);
}

export function codeOf(error: unknown): string {
  return typeof error === "object" && error !== null && "code" in error ? String(error.code) : "";
}
