import { lineCounter, walkMarkup } from "./markup";
import { type FileRow, type FileTable, faultAt, MAX_COLUMNS } from "./table";

interface OpenTable {
  rows: FileRow[];
  row: FileRow | null;
  inCell: boolean;
}

/** One cell for each `td` or `th`, whatever it spans. */
export function readHtml(content: string, fileName: string): FileTable[] {
  const lineAt = lineCounter(content);
  const tables: FileTable[] = [];
  const open: OpenTable[] = [];
  const write = (text: string): void => {
    const table = open.at(-1);
    if (table?.row && table.inCell) table.row.cells[table.row.cells.length - 1] += text;
  };

  walkMarkup(content, "html", fileName, {
    open(name, _attributes, offset) {
      const table = open.at(-1);
      if (name === "table") {
        const rows: FileRow[] = [];
        open.push({ rows, row: null, inCell: false });
        tables.push({ kind: "html", name: "", rows });
      } else if (name === "br") {
        write(" ");
      } else if (name === "tr" && table) {
        table.row = { line: lineAt(offset), cells: [] };
      } else if ((name === "td" || name === "th") && table?.row) {
        table.inCell = true;
        if (table.row.cells.push("") > MAX_COLUMNS) {
          throw faultAt(fileName, table.row.line, `the row is over the limit of ${MAX_COLUMNS} columns.`);
        }
      }
    },
    text: write,
    close(name) {
      const table = open.at(-1);
      if (name === "table") open.pop();
      else if ((name === "td" || name === "th") && table) table.inCell = false;
      else if (name === "tr" && table?.row) {
        const cells = table.row.cells.map((cell) => cell.replace(/\s+/g, " ").trim());
        if (cells.some(Boolean)) table.rows.push({ line: table.row.line, cells });
        table.row = null;
      }
    },
  });
  return tables;
}
