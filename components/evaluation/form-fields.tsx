"use client";

import { type ReactNode, useState } from "react";
import { useViewer } from "@/components/data/viewer-context";
import { Field, Input, Options, Select } from "@/components/ui/field";
import { can } from "@/lib/core/actor";
import { DEFAULT_CASES, DEFAULT_SEED, MAX_CASES } from "@/lib/features/research/evaluation/report";
import { PROVIDERS, type Provider } from "@/lib/features/research/models/choice";
import { MAX_UPLOAD_KIB } from "./read-options";

const PROVIDER_NAMES: Record<Provider, string> = {
  anthropic: "Anthropic",
  deepseek: "DeepSeek",
  "openai-compatible": "OpenAI-compatible",
};

export function SourceFields({ decision }: { decision?: string }): ReactNode {
  const [kind, setKind] = useState(decision ? "decision" : "seed");
  return (
    <>
      <Field label="Cases from" className="col-span-2">
        <Select name="source" value={kind} onChange={(event) => setKind(event.target.value)}>
          <option value="seed">A seeded generator</option>
          <option value="file">Your own file</option>
          <option value="decision">A recorded decision</option>
        </Select>
      </Field>
      {kind === "decision" && (
        <Field label="Decision id" className="col-span-2">
          <Input name="id" required defaultValue={decision} spellCheck={false} className="font-mono text-xs" />
        </Field>
      )}
      {kind === "file" ? (
        <Field label="Case file" hint={`YAML or JSON, at most ${MAX_UPLOAD_KIB} KiB.`} className="col-span-2">
          <Input name="file" type="file" required accept=".yaml,.yml,.json" className="py-1 file:mr-3 file:font-medium" />
        </Field>
      ) : (
        <>
          <Field label="Seed">
            <Input name="seed" type="number" required min={0} defaultValue={DEFAULT_SEED} />
          </Field>
          <Field label="Cases of each type">
            <Input name="cases" type="number" required min={1} max={MAX_CASES} defaultValue={DEFAULT_CASES} />
          </Field>
        </>
      )}
    </>
  );
}

export function ModelFields(): ReactNode {
  const [provider, setProvider] = useState<string>(PROVIDERS[0]);
  return (
    <>
      <Field label="Provider">
        <Select name="provider" value={provider} onChange={(event) => setProvider(event.target.value)}>
          <Options values={PROVIDERS} labelOf={(name) => PROVIDER_NAMES[name]} />
        </Select>
      </Field>
      <Field label="Model name">
        <Input name="model" required spellCheck={false} />
      </Field>
      {provider === "openai-compatible" && (
        <Field label="Base address" className="col-span-2">
          <Input name="baseUrl" type="url" required placeholder="https://models.example.com/v1" />
        </Field>
      )}
    </>
  );
}

const AGENT_HINTS: Record<string, string> = {
  scripted: "A script, not a model. Nothing leaves this server.",
  model: "Each case is sent to the provider, with the key in the server's environment, and may be billed.",
  url: "The server sends each case to this address.",
};

export function AgentFields(): ReactNode {
  const [kind, setKind] = useState("scripted");
  const admin = can(useViewer().actor, "administer");
  const hint = admin ? AGENT_HINTS[kind] : "Only an admin can choose a model or an address.";
  return (
    <>
      <Field label="Agent" hint={hint} className="col-span-2 col-start-1">
        <Select name="agent" value={kind} disabled={!admin} onChange={(event) => setKind(event.target.value)}>
          <option value="scripted">Scripted</option>
          <option value="model">A model</option>
          <option value="url">Your own agent at a URL</option>
        </Select>
      </Field>
      {kind === "model" && <ModelFields />}
      {kind === "url" && (
        <Field label="Address" className="col-span-2">
          <Input name="url" type="url" required placeholder="https://agent.example.com/decide" />
        </Field>
      )}
    </>
  );
}
