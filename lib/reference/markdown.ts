export const code = (text: string): string => `\`${text}\``;

const row = (cells: readonly string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;

export function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  return [row(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(row)].join("\n");
}

export function page(title: string, blocks: readonly string[]): string {
  return `${[`# ${title}`, "<!-- Written by `npm run docs`. Change lib/reference/ or the code it describes. -->", ...blocks].join("\n\n")}\n`;
}
