import clsx from "clsx";
import { type ChangeEvent, type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Card, Section, SectionBody } from "@/components/ui/card";
import { Field, Input, Options, Select, Textarea } from "@/components/ui/field";
import { wordsOf } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { sameJson } from "@/lib/core/json-patch";
import { KEYS, MANDATE_KEYS, type MandateKey, mandateSchema, mandateWarnings } from "@/lib/core/rules";
import { FORM_GROUPS, type KeyDefinition } from "@/lib/core/rules/rule";
import { type DraftReading, type MandateDraft, type RowsProps, textsOf, unitOf, withField, withRows } from "./draft";
import { HoursInput } from "./hours-input";
import { SymbolLimitsInput } from "./symbol-limits-input";

const DEFAULTS = mandateSchema.parse({ symbols: [] });

interface EditorProps {
  draft: MandateDraft;
  reading: DraftReading;
  currency: string;
  onChange(draft: MandateDraft): void;
}

function MandateField({ name, draft, reading, currency, onChange }: EditorProps & { name: MandateKey }): ReactNode {
  const { label, help, kind, choices, parts, whenEmpty = "Not enforced" } = KEYS[name];
  const texts = draft.typed[name] ?? textsOf(name, reading.values?.[name]);
  const error = reading.problems.find(({ key }) => key === name)?.message;
  const unit = unitOf(name, currency);
  const [fallback = ""] = textsOf(name, DEFAULTS[name] ?? choices?.[0]);

  function control(index: number): ReactNode {
    const value = texts[index] ?? "";
    const props = {
      value,
      "aria-invalid": error !== undefined,
      onChange: (event: ChangeEvent<{ value: string }>): void =>
        onChange(withField(draft, name, texts.with(index, event.target.value))),
    };
    if (kind === "list" || kind === "prose") return <Textarea rows={2} placeholder="None" {...props} />;
    const options = kind === "switch" ? ["false", "true"] : choices;
    if (!options)
      return (
        <Input
          inputMode={kind === "word" ? "text" : "decimal"}
          autoComplete="off"
          placeholder={fallback ? `${fallback} (default)` : whenEmpty}
          {...props}
        />
      );
    return (
      <Select {...props} value={value || fallback}>
        <Options
          values={[...new Set([...options, value || fallback])]}
          labelOf={(option) => (option === "true" ? "Yes" : option === "false" ? "No" : wordsOf(option))}
        />
      </Select>
    );
  }

  return (
    <div className="flex min-w-0 flex-col gap-1">
      <div className="flex gap-2">
        {(parts ? Object.values(parts.labels) : [label]).map((title, index) => (
          <Field key={title} label={unit ? `${title} (${unit})` : title} className="flex-1">
            {control(index)}
          </Field>
        ))}
      </div>
      {error && (
        <p role="alert" className="wrap-anywhere text-bad text-xs">
          {error}
        </p>
      )}
      <p className="text-muted text-xs">{help}</p>
    </div>
  );
}

const ROW_INPUTS: Partial<Record<KeyDefinition["kind"], (props: RowsProps) => ReactNode>> = {
  hours: HoursInput,
  perSymbol: SymbolLimitsInput,
};

function RowsField({ name, draft, reading, currency, onChange }: EditorProps & { name: MandateKey }): ReactNode {
  const { label, help, kind } = KEYS[name];
  const Rows = ROW_INPUTS[kind];
  const problems = reading.problems.filter(({ key }) => key === name);
  return (
    <fieldset className="flex min-w-0 flex-col gap-2 sm:col-span-2">
      <legend className="mb-1 font-medium">{label}</legend>
      {Rows && (
        <Rows
          values={reading.values ?? {}}
          currency={currency}
          isFaulty={(...at) => problems.some(({ place }) => sameJson(place?.slice(0, 2), at))}
          onChange={(value) => onChange(withRows(draft, name, value))}
        />
      )}
      {problems.slice(0, MAX_PROBLEMS_SHOWN).map(({ message }) => (
        <p key={message} role="alert" className="wrap-anywhere text-bad text-xs">
          {message}
        </p>
      ))}
      <p className="text-muted text-xs">{help}</p>
    </fieldset>
  );
}

function MandateForm(props: EditorProps): ReactNode {
  return FORM_GROUPS.map((group) => (
    <Section key={group} title={group}>
      <SectionBody className="grid gap-4 sm:grid-cols-2">
        {MANDATE_KEYS.filter((key) => KEYS[key].group === group).map((key) =>
          ROW_INPUTS[KEYS[key].kind] ? (
            <RowsField key={key} name={key} {...props} />
          ) : (
            <MandateField key={key} name={key} {...props} />
          ),
        )}
      </SectionBody>
    </Section>
  ));
}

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
