/** Every line of someone's text is marked as quoted, so that none of it can pass for a heading of ours. */
export const quoted = (prose: string): string[] => prose.split(/\r\n|(?!\t)[\p{Cc}\u2028\u2029]/u).map((line) => `> ${line}`);

export const section = (heading: string, lines: string[]): string[] => (lines.length > 0 ? ["", `## ${heading}`, ...lines] : []);
