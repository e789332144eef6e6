import clsx from "clsx";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input, Options, Select } from "@/components/ui/field";
import { KEYS } from "@/lib/core/rules";
import { SYMBOL_LIMITS } from "@/lib/core/rules/per-symbol";
import { isRecord, type RowsProps, scalarOf, textOf, unitOf } from "./draft";

/** More than this would make each keystroke slow. */
const MAX_SYMBOLS_SHOWN = 50;

type Entries = Record<string, unknown>;
const entriesOf = (value: unknown): Entries => (isRecord(value) && !Array.isArray(value) ? value : {});
const without = (entries: Entries, key: string): Entries =>
  Object.fromEntries(Object.entries(entries).filter(([name]) => name !== key));

export function SymbolLimitsInput({ values, currency, isFaulty, onChange }: RowsProps): ReactNode {
  const perSymbol = entriesOf(values.perSymbol);
  const symbols = Object.keys(perSymbol);
  const listed = Array.isArray(values.symbols) ? [...new Set(values.symbols.map(textOf))] : [];
  const free = listed.filter((symbol) => !symbols.includes(symbol));

  function setLimit(symbol: string, key: string, typed: string): void {
    const own = entriesOf(perSymbol[symbol]);
    onChange({ ...perSymbol, [symbol]: typed === "" ? without(own, key) : { ...own, [key]: scalarOf(typed) } });
  }

  return (
    <>
      {symbols.slice(0, MAX_SYMBOLS_SHOWN).map((symbol) => (
        <fieldset
          key={symbol}
          aria-label={symbol}
          className={clsx("min-w-0 rounded-md border p-2", isFaulty(symbol) && "border-bad")}
        >
          <div className="flex items-center justify-between gap-2">
            <span className="wrap-anywhere font-semibold">{symbol}</span>
            <Button
              size="icon"
              variant="ghost"
              aria-label={`Remove the limits of ${symbol}`}
              onClick={() => onChange(symbols.length > 1 ? without(perSymbol, symbol) : undefined)}
            >
              <X />
            </Button>
          </div>
          <div className="grid grid-cols-2 items-end gap-2 sm:grid-cols-3">
            {SYMBOL_LIMITS.map((key) => (
              <Field key={key} label={`${KEYS[key].label} (${unitOf(key, currency)})`}>
                <Input
                  inputMode="decimal"
                  autoComplete="off"
                  placeholder={values[key] === undefined ? "Not enforced" : `${textOf(values[key])} (general)`}
                  aria-invalid={isFaulty(symbol, key)}
                  value={textOf(entriesOf(perSymbol[symbol])[key])}
                  onChange={(event) => setLimit(symbol, key, event.target.value.trim())}
                />
              </Field>
            ))}
          </div>
        </fieldset>
      ))}
      {symbols.length >= MAX_SYMBOLS_SHOWN ? (
        <p className="text-muted">The form shows {MAX_SYMBOLS_SHOWN} symbols. Edit or add others in the YAML view.</p>
      ) : (
        <Select
          aria-label="Give a symbol its own limits"
          className="self-start"
          value=""
          disabled={free.length === 0}
          onChange={(event) => onChange({ ...perSymbol, [event.target.value]: {} })}
        >
          <option value="">Add a symbol…</option>
          <Options values={free} />
        </Select>
      )}
    </>
  );
}
