"use client";

import { type ComponentProps, type ReactNode, useState } from "react";
import { useViewer } from "@/components/data/viewer-context";
import { ModelFields, RunForm } from "@/components/runs/run-form";
import { Field, Input, Options, Select } from "@/components/ui/field";
import { can } from "@/lib/core/actor";
import { TIMEFRAME_MS } from "@/lib/features/research/bars/bar";
import { evolutionSettingsSchema } from "@/lib/features/research/evolution/settings";
import { MAX_REQUEST_MB } from "./limits";
import { type FormKind, startRun } from "./start-run";

const SEARCH = evolutionSettingsSchema.parse({});
const BILLED = "It is called with the key in the server's environment, and may be billed.";

function NumberField({ label, hint, ...input }: ComponentProps<"input"> & { label: string; hint?: string }): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <Input type="number" required min={1} {...input} />
    </Field>
  );
}

function FileField({ label, hint, accept }: { label: string; hint: string; accept: string }): ReactNode {
  return (
    <Field label={label} hint={`${hint} At most ${MAX_REQUEST_MB} MB.`} className="col-span-2">
      <Input name="file" type="file" required accept={accept} className="py-1 file:mr-3 file:font-medium" />
    </Field>
  );
}

function BarsFields({ days }: { days: number }): ReactNode {
  const [source, setSource] = useState("binance");
  return (
    <>
      <Field label="Bars from" className="col-span-2">
        <Select value={source} onChange={(event) => setSource(event.target.value)}>
          <option value="binance">Binance's public API</option>
          <option value="file">A CSV file</option>
        </Select>
      </Field>
      {source === "file" ? (
        <>
          <FileField label="Bars file" hint="MetaTrader's exports too." accept=".csv,.tsv,.txt" />
          <Field label="Symbol">
            <Input name="symbol" placeholder="From the file" spellCheck={false} />
          </Field>
          <Field label="File's time zone">
            <Input name="timezone" placeholder="UTC" spellCheck={false} />
          </Field>
        </>
      ) : (
        <>
          <Field label="Symbol" className="col-span-2">
            <Input name="symbol" required defaultValue="BTCUSDT" spellCheck={false} />
          </Field>
          <Field label="Timeframe">
            <Select name="timeframe" defaultValue="1h">
              <Options values={Object.keys(TIMEFRAME_MS)} />
            </Select>
          </Field>
          <NumberField label="Days" name="days" defaultValue={days} />
        </>
      )}
    </>
  );
}

function EvolutionFields(): ReactNode {
  const [generator, setGenerator] = useState("search");
  const mayCallModel = can(useViewer().actor, "administer");
  const hint = generator === "model" ? BILLED : `It needs no key.${mayCallModel ? "" : " Only an admin can choose a model."}`;
  return (
    <>
      <BarsFields days={730} />
      <NumberField label="Generations" name="generations" defaultValue={SEARCH.generations} />
      <NumberField label="Candidates in each" name="populationSize" defaultValue={SEARCH.populationSize} />
      <NumberField label="Fee, bps" name="feeBps" min={0} step="any" defaultValue={SEARCH.costs.feeBps} />
      <NumberField label="Slippage, bps" name="slippageBps" min={0} step="any" defaultValue={SEARCH.costs.slippageBps} />
      <NumberField label="Seed" name="seed" min={0} defaultValue={SEARCH.seed} />
      <Field label="Generator" hint={hint}>
        <Select value={generator} disabled={!mayCallModel} onChange={(event) => setGenerator(event.target.value)}>
          <option value="search">Seeded search</option>
          <option value="model">A model</option>
        </Select>
      </Field>
      {generator === "model" && <ModelFields />}
    </>
  );
}

function ValidationFields({ accounts }: { accounts: string[] }): ReactNode {
  const [source, setSource] = useState("file");
  return (
    <>
      <Field label="Results from" className="col-span-2">
        <Select value={source} onChange={(event) => setSource(event.target.value)}>
          <option value="file">A file</option>
          <option value="account" disabled={accounts.length === 0}>
            An account's trades
          </option>
        </Select>
      </Field>
      {source === "file" ? (
        <FileField label="Results file" hint="Returns, or a QuantConnect result." accept=".csv,.tsv,.txt,.json" />
      ) : (
        <Field label="Account" className="col-span-2">
          <Select name="account">
            <Options values={accounts} />
          </Select>
        </Field>
      )}
      <NumberField label="Strategies tried" hint="Count every variant." name="trials" defaultValue={1} />
      <NumberField label="Sharpe to beat" name="benchmarkSharpe" min={0} step="any" defaultValue={0} />
      {source === "file" && (
        <>
          <Field label="Column" className="col-span-2">
            <Input name="column" placeholder="Found by its header" spellCheck={false} />
          </Field>
          <Field label="Its values are" className="col-span-2">
            <Select name="values">
              <option value="">As its header says</option>
              <option value="fraction">Returns, as fractions</option>
              <option value="percent">Returns, in percent</option>
              <option value="equity">Equity</option>
              <option value="money">Profit and loss</option>
            </Select>
          </Field>
        </>
      )}
    </>
  );
}

function ReplayFields(): ReactNode {
  return (
    <>
      <BarsFields days={30} />
      <Field label="Memory" className="col-span-2">
        <Select name="memory">
          <option value="off">Without</option>
          <option value="on">With</option>
          <option value="both">Both, as matched arms</option>
        </Select>
      </Field>
      <Field label="Symbols and dates" className="col-span-2">
        <Select name="mask">
          <option value="on">Masked</option>
          <option value="">Shown to the model</option>
        </Select>
      </Field>
      <NumberField label="Most calls" name="maxCalls" defaultValue={100} />
      <NumberField label="Most tokens" name="maxTokens" defaultValue={1_000_000} />
      <ModelFields />
      <p className="col-span-full text-muted text-xs">{`The model sees the bars. ${BILLED}`}</p>
    </>
  );
}

export function StartForm({ kind, accounts }: { kind: FormKind; accounts: string[] }): ReactNode {
  const { workspace } = useViewer();
  const start = async (form: FormData): Promise<string> => `/research/${await startRun(workspace, kind, form)}`;
  return (
    <RunForm start={start} submitLabel={`Start ${kind}`} showsSpinner>
      {kind === "evolution" && <EvolutionFields />}
      {kind === "validation" && <ValidationFields accounts={accounts} />}
      {kind === "replay" && <ReplayFields />}
    </RunForm>
  );
}
