"use client";

import { type ReactNode, useState } from "react";
import { useAction } from "@/components/data/use-action";
import { useViewer } from "@/components/data/viewer-context";
import { filledFields, ModelFields, RunForm } from "@/components/runs/run-form";
import { Field, Input, Select } from "@/components/ui/field";
import { can } from "@/lib/core/actor";
import { decodeText } from "@/lib/core/decode-text";
import { DEFAULT_CASES, DEFAULT_SEED, MAX_CASES } from "@/lib/features/research/evaluation/report";

/** Well inside what a server action may carry. */
const MAX_UPLOAD_KIB = 256;

async function readSource(form: FormData): Promise<object> {
  const kind = form.get("source");
  const file = form.get("file");
  if (!(file instanceof File)) {
    return { kind, seed: Number(form.get("seed")), cases: Number(form.get("cases")), ...filledFields(form, "id") };
  }
  if (file.size > MAX_UPLOAD_KIB * 1024) {
    throw new Error(
      `${file.name}: the console takes at most ${MAX_UPLOAD_KIB} KiB. Run a larger file with \`countersign eval\`.`,
    );
  }
  return { kind, name: file.name, text: decodeText(new Uint8Array(await file.arrayBuffer())) };
}

/** The form holds only the fields of the chosen source and agent.  */
async function readOptions(form: FormData): Promise<object> {
  const agent = { kind: form.get("agent") ?? "scripted", ...filledFields(form, "provider", "model", "baseUrl", "url") };
  return { source: await readSource(form), agent };
}

function SourceFields({ decision }: { decision?: string }): ReactNode {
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

const AGENT_HINTS: Record<string, string> = {
  scripted: "A script, not a model. Nothing leaves this server.",
  model: "Each case is sent to the provider, with the key in the server's environment, and may be billed.",
  url: "The server sends each case to this address.",
};

function AgentFields(): ReactNode {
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

export function EvaluationForm({ decision }: { decision?: string }): ReactNode {
  const { mutateAsync } = useAction("startEvaluation", { refresh: false });

  async function start(form: FormData): Promise<string> {
    const run = await mutateAsync(await readOptions(form));
    return `/memory/evaluation?${new URLSearchParams({ ...(decision && { decision }), run })}`;
  }

  return (
    <RunForm start={start} submitLabel="Run evaluation">
      <SourceFields decision={decision} />
      <AgentFields />
    </RunForm>
  );
}
