"use client";

import { type FormEvent, type ReactNode, useId } from "react";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Field, Input, Select } from "@/components/ui/field";
import type { Question, ReadOptions } from "@/lib/features/tables/question";
import { ColumnFields } from "./column-fields";

const TITLES: Record<Question["needs"], string> = {
  timezone: "Which time zone are its times in?",
  dateOrder: "Which comes first in its dates?",
  decimalMark: "How does it write decimals?",
  currency: "Which currency are its prices in?",
  columns: "Which column holds what?",
};

const CHOICES = {
  dateOrder: { dmy: "day first", mdy: "month first" },
  decimalMark: { ".": "decimal point", ",": "decimal comma" },
} as const;

export function describeAnswers({ timezone, dateOrder, decimalMark, currency, columns = {} }: ReadOptions): string {
  const mapped = Object.entries(columns).map(([field, header]) => `${field} in “${header}”`);
  const chosen = [dateOrder && CHOICES.dateOrder[dateOrder], decimalMark && CHOICES.decimalMark[decimalMark]];
  return [...mapped, ...chosen, timezone, currency].filter(Boolean).join(", ");
}

/** Nothing is filled in beforehand: an answer that is merely accepted would be a guess. */
function AnswerField({ needs }: { needs: Exclude<Question["needs"], "columns"> }): ReactNode {
  const listId = useId();
  if (needs === "currency") {
    return (
      <Field label="Currency" hint="A code, such as USD." className="max-w-xs">
        <Input name={needs} required pattern="[A-Za-z0-9]{2,12}" />
      </Field>
    );
  }
  if (needs === "timezone") {
    return (
      <Field label="Time zone" hint="Give the zone of the broker's export, which may differ from yours." className="max-w-xs">
        <Input name={needs} required list={listId} placeholder="UTC, America/New_York…" />
        <datalist id={listId}>
          {[...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])].map((zone) => (
            <option key={zone} value={zone} />
          ))}
        </datalist>
      </Field>
    );
  }
  return (
    <Field label={needs === "dateOrder" ? "Date order" : "Decimal mark"} className="max-w-xs">
      <Select name={needs} required>
        <option value="">Choose</option>
        {Object.entries(CHOICES[needs]).map(([value, words]) => (
          <option key={value} value={value}>
            With the {words}
          </option>
        ))}
      </Select>
    </Field>
  );
}

interface QuestionFormProps {
  question: Question;
  message: string;
  given: ReadOptions;
  onAnswer(answer: ReadOptions): void;
}

export function QuestionForm({ question, message, given, onAnswer }: QuestionFormProps): ReactNode {
  const { needs, headers = [], missing = [] } = question;

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const columns = Object.fromEntries([...form].flatMap(([field, header]) => (header ? [[field, String(header)]] : [])));
    const answer = String(form.get(needs)).trim();
    onAnswer(needs === "columns" ? { columns } : { [needs]: needs === "currency" ? answer.toUpperCase() : answer });
  }

  return (
    <Section title={TITLES[needs]}>
      <form onSubmit={submit} className="flex flex-col gap-3 p-3">
        {/* The last sentence names the command line's flag, for which this form stands. */}
        <p className="wrap-anywhere text-muted">{message.replace(/ Give --.*$/, "")}</p>
        {needs === "columns" ? (
          <ColumnFields headers={headers} missing={missing} given={given.columns ?? {}} />
        ) : (
          <AnswerField needs={needs} />
        )}
        <Button type="submit" variant="primary" className="self-start">
          Continue
        </Button>
      </form>
    </Section>
  );
}
