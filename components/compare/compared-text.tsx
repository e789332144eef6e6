import clsx from "clsx";
import type { ReactNode } from "react";

/** Two prompts are mostly alike, so the lines that the other one lacks are marked. */
export function ComparedText({ text, other = text }: { text: string; other?: string | undefined }): ReactNode {
  const shared = new Set(other.split("\n"));
  return (
    <span className="prose-text block font-mono text-xs">
      {text.split("\n").map((line, index) => {
        const Line = shared.has(line) ? "span" : "mark";
        return (
          <Line key={index} className={clsx("block min-h-lh", shared.has(line) ? "text-muted" : "bg-warn-soft text-ink")}>
            {line}
          </Line>
        );
      })}
    </span>
  );
}
