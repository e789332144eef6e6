"use client";

import { type FormEvent, type ReactNode, useId } from "react";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Field, Input, Options, Select } from "@/components/ui/field";
import { FILL_FIELDS } from "@/lib/features/history/fill-table/fields";
import type { Question, ReadOptions } from "@/lib/features/tables/question";

const LABELS: Record<string, string> = {
  time: "Time",
  date: "Date, if it has its own column",
  symbol: "Symbol",
  side: "Side",
  qty: "Quantity",
  price: "Price",
  fee: "Fee",
  commission: "Commission",
  currency: "Currency",
  feeCurrency: "Currency of the fee",
  multiplier: "Contract multiplier",
  stopLoss: "Stop",
  id: "Fill id",
  reference: "Trade id",
  orderId: "Order id",
  kind: "Kind of row",
  status: "Status",
  account: "Broker's account",
};

/** Offered even when they are not missing: a fee under an unknown header would silently raise every result. */
const ALWAYS_SHOWN: readonly string[] = ["fee"];

interface ColumnFieldsProps {
  headers: string[];
  missing: string[];
  given: Record<string, string>;
}

function ColumnFields({ headers, missing, given }: ColumnFieldsProps): ReactNode {
  const isShown = (field: string): boolean => missing.includes(field) || ALWAYS_SHOWN.includes(field) || field in given;
  const grid = (fields: string[]): ReactNode => (
    <div className="grid gap-3 sm:grid-cols-3">
      {fields.map((field) => {
        // A signed quantity can stand for the side.
        const required = missing.includes(field) && field !== "side";
        return (
          <Field key={field} label={LABELS[field] ?? field}>
            <Select name={field} required={required} defaultValue={given[field] ?? ""}>
              <option value="">
                {required ? "Choose a column" : missing.includes(field) ? "By the quantity's sign" : "Detect"}
              </option>
              <Options values={[...new Set(headers)]} />
            </Select>
          </Field>
        );
      })}
    </div>
  );
  return (
    <>
      {grid(FILL_FIELDS.filter(isShown))}
      <details>
        <summary className="mb-2 cursor-pointer text-muted">Other columns</summary>
        {grid(FILL_FIELDS.filter((field) => !isShown(field)))}
      </details>
    </>
  );
}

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
