import clsx from "clsx";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import type { EditorProps } from "./mandate-form";

const MAX_NUMBERED_LINES = 2000;

export function YamlView({ draft, reading, onChange }: EditorProps): ReactNode {
  const lines = draft.yaml.split("\n", MAX_NUMBERED_LINES).map((_, index) => index + 1);
  const faulty = new Set(reading.problems.map(({ line }) => line));
  return (
    <Card className="flex font-mono text-xs leading-5">
      <div aria-hidden="true" className="select-none border-r bg-panel py-2 text-right">
        {lines.map((line) => (
          <div key={line} className={clsx("px-2", faulty.has(line) ? "bg-bad-soft font-bold text-bad" : "text-muted")}>
            {line}
          </div>
        ))}
      </div>
      <textarea
        aria-label="Mandate as YAML"
        aria-invalid={faulty.size > 0}
        wrap="off"
        spellCheck={false}
        autoCapitalize="off"
        rows={lines.length + 1}
        value={draft.yaml}
        onChange={(event) => onChange({ yaml: event.target.value, typed: {} })}
        className="min-w-0 flex-1 resize-none bg-raised px-3 py-2 -outline-offset-2"
      />
    </Card>
  );
}
