import type { ChangeEvent, ReactNode } from "react";
import { Section, SectionBody } from "@/components/ui/card";
import { Field, Input, Options, Select, Textarea } from "@/components/ui/field";
import { wordsOf } from "@/components/ui/format";
import { KEYS, MANDATE_KEYS, type MandateKey, mandateSchema } from "@/lib/core/rules";
import { FORM_GROUPS } from "@/lib/core/rules/rule";
import { type Draft, type Reading, textsOf, unitOf, withField } from "./draft";

const DEFAULTS = mandateSchema.parse({ symbols: [] });

export interface EditorProps {
  draft: Draft;
  reading: Reading;
  currency: string;
  onChange(draft: Draft): void;
}

function MandateField({ name, draft, reading, currency, onChange }: EditorProps & { name: MandateKey }): ReactNode {
  const { label, help, kind, choices, parts } = KEYS[name];
  const texts = draft.typed[name] ?? textsOf(name, reading.values?.[name]);
  const error = reading.problems.find(({ key }) => key === name)?.message;
  const unit = unitOf(name, currency);
  const [fallback = ""] = textsOf(name, DEFAULTS[name]);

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
          placeholder={fallback ? `${fallback} (default)` : "Not enforced"}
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

export function MandateForm(props: EditorProps): ReactNode {
  return FORM_GROUPS.map((group) => (
    <Section key={group} title={group}>
      <SectionBody className="grid gap-4 sm:grid-cols-2">
        {MANDATE_KEYS.filter((key) => KEYS[key].group === group).map((key) => (
          <MandateField key={key} name={key} {...props} />
        ))}
      </SectionBody>
    </Section>
  ));
}
