import { MAX_LINE_CHARACTERS } from "./split-lines";

const MAX_DEPTH = 500;

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
  return text.length;
}

function countMembers(text: string): number {
  let members = 0;
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') index = endOfString(text, index);
    else if (character === ":") members++;
    else if (character === "}" || character === "]") depth--;
    else if ((character === "{" || character === "[") && ++depth > MAX_DEPTH) {
      throw new Error(`it is nested deeper than ${MAX_DEPTH} levels`);
    }
  }
  return members;
}

/** Refuses a repeated key: only its last value would be hashed, while a person reads the first. */
export function parseStrictJson(text: string): unknown {
  if (text.length > MAX_LINE_CHARACTERS) throw new Error(`it is longer than ${MAX_LINE_CHARACTERS} characters`);
  const members = countMembers(text);
  const value: unknown = JSON.parse(text);
  const respelled = JSON.stringify(value);
  if (respelled !== text && countMembers(respelled) !== members) throw new Error("an object in it repeats a key");
  return value;
}
