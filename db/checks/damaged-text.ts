// libSQL aborts the process when it reads text that is not UTF-8, so text that may be damaged is read as bytes.

export function selectList(columns: readonly string[], texts: readonly string[]): string {
  return columns
    .map((column) => `${texts.includes(column) ? `CAST("${column}" AS BLOB)` : `"${column}"`} AS "${column}"`)
    .join(", ");
}

export function decodeTexts<Row extends object>(rows: Row[], texts: readonly string[]): Row[] {
  for (const row of rows as Record<string, unknown>[]) {
    for (const column of texts) {
      const value = row[column];
      if (value instanceof Uint8Array) row[column] = Buffer.from(value.buffer, value.byteOffset, value.length).toString();
    }
  }
  return rows;
}
