export const code = (text: string): string => `\`${text}\``;

const row = (cells: readonly string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;

export function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  return [row(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(row)].join("\n");
}

export function page(title: string, blocks: readonly string[]): string {
  return `${[`# ${title}`, "<!-- Written by `npm run docs`. Change scripts/reference/ or the code it describes. -->", ...blocks].join("\n\n")}\n`;
}

/** Text written for a terminal or a model, in which Markdown would take `<name>` for a tag. */
export const prose = (text: string): string =>
  text.replace(/\s+/g, " ").replace(/`[^`]*`|</g, (found) => (found === "<" ? "&lt;" : found));

/** The fragment that GitHub gives a heading. */
export const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

export const linkTo = (heading: string): string => `[${code(heading)}](#${anchorOf(heading)})`;
