import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { mandateWarnings } from "@/lib/core/rules";
import { type EditorProps, MandateForm } from "./mandate-form";

const VIEWS = ["Form", "YAML"] as const;
const MAX_PROBLEMS_SHOWN = 8;

const MAX_NUMBERED_LINES = 2000;

function YamlView({ draft, reading, onChange }: EditorProps): ReactNode {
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

export function MandateEditor(props: EditorProps): ReactNode {
  const [view, setView] = useState<(typeof VIEWS)[number]>("Form");
  const { values, problems } = props.reading;
  const listed = view === "YAML" ? problems : problems.filter(({ key }) => !key);
  return (
    <div className="flex min-w-0 flex-col gap-4">
      <div className="flex flex-wrap items-center gap-1">
        {VIEWS.map((name) => (
          <Button
            key={name}
            size="sm"
            variant={view === name ? "secondary" : "ghost"}
            aria-pressed={view === name}
            onClick={() => setView(name)}
          >
            {name}
          </Button>
        ))}
        <p className="ml-auto text-muted text-xs">
          {view === "Form" ? "An empty limit is not enforced." : "An absent limit is not enforced. Comments are not saved."}
        </p>
      </div>
      {view === "YAML" && <YamlView {...props} />}
      {listed.length > 0 && (
        <Notice tone="bad" className="sticky bottom-2">
          {[...new Set(listed.map(({ line, message }) => `Line ${line}: ${message}`))]
            .slice(0, MAX_PROBLEMS_SHOWN)
            .map((text) => (
              <p key={text}>{text}</p>
            ))}
          {view === "Form" && <p>Correct it in the YAML view.</p>}
        </Notice>
      )}
      {view === "Form" && values && <MandateForm {...props} />}
    </div>
  );
}

/** What stands between a draft and saving it, shown beside the button that saves. */
export function DraftNotices({ reading: { mandate, problems } }: Pick<EditorProps, "reading">): ReactNode {
  if (!mandate) return <Notice tone="warn">Correct the mandate first. {problems[0]?.message}</Notice>;
  return mandateWarnings(mandate).map((warning) => (
    <Notice key={warning} tone="warn">
      {warning}
    </Notice>
  ));
}
