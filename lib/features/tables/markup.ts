import { type Handler, Parser } from "htmlparser2";
import { refusal } from "@/lib/core/errors";

const MAX_MARKUP_DEPTH = 200;

interface Visitor {
  /** `offset` is where the tag starts in the text. */
  open?(name: string, attributes: Record<string, string>, offset: number): void;
  text?(text: string): void;
  close?(name: string): void;
}

const withoutPrefix = (name: string): string => name.slice(name.indexOf(":") + 1);

/** Walks HTML or XML without building a tree. No entity that the document itself defines is expanded or fetched. */
export function walkMarkup(content: string, language: "html" | "xml", fileName: string, visitor: Visitor): void {
  let depth = 0;
  const handler: Partial<Handler> = {
    onopentag(name, attributes) {
      depth += 1;
      if (depth > MAX_MARKUP_DEPTH) {
        throw refusal("too_large", `${fileName}: it is nested deeper than the limit of ${MAX_MARKUP_DEPTH} levels.`);
      }
      visitor.open?.(withoutPrefix(name), attributes, parser.startIndex);
    },
    ontext: (text) => visitor.text?.(text),
    onclosetag(name) {
      depth -= 1;
      visitor.close?.(withoutPrefix(name));
    },
  };
  const parser = new Parser(handler, { xmlMode: language === "xml" });
  parser.end(content);
}

/** Turns offsets, asked for in rising order, into line numbers. */
export function lineCounter(content: string): (offset: number) => number {
  const breaks = /\r\n?|\n/g;
  let next = breaks.exec(content);
  let line = 1;
  return (offset) => {
    for (; next && next.index < offset; next = breaks.exec(content)) line += 1;
    return line;
  };
}
