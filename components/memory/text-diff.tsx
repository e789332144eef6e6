import { diffWordsWithSpace } from "diff";
import type { ReactNode } from "react";

/** Past this many changed words the texts have little in common, and comparing them would hold up the server. */
const MAX_EDITS = 300;

export function TextDiff({ before, after }: { before: string; after: string }): ReactNode {
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return (
    <p className="prose-text">
      {parts.map(({ value, added, removed }, index) => {
        const Part = added ? "ins" : removed ? "del" : "span";
        return (
          <Part
            key={index}
            className={added ? "bg-good-soft px-0.5 text-good" : removed ? "bg-bad-soft px-0.5 text-bad" : undefined}
          >
            {value}
          </Part>
        );
      })}
    </p>
  );
}
