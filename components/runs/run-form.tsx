"use client";

import { useMutation } from "@tanstack/react-query";
import { LoaderCircle, Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { type FormEvent, type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input, Options, Select } from "@/components/ui/field";
import { ErrorNotice } from "@/components/ui/notice";
import { PROVIDERS, type Provider } from "@/lib/features/research/models/choice";

interface RunFormProps {
  /** Starts the run, and gives the address of its page. */
  start(form: FormData): Promise<string>;
  submitLabel: string;
  /** For a run whose start can take a while, as with an upload. */
  showsSpinner?: boolean;
  children: ReactNode;
}

export function RunForm({ start, submitLabel, showsSpinner, children }: RunFormProps): ReactNode {
  const router = useRouter();
  const { mutate, isPending, error } = useMutation({
    networkMode: "always",
    mutationFn: start,
    onSuccess: (href) => router.push(href),
  });

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    mutate(new FormData(event.currentTarget));
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-3 p-3">
      <div className="grid grid-cols-2 items-start gap-3 lg:grid-cols-6">{children}</div>
      <ErrorNotice error={error} />
      <Button type="submit" variant="primary" className="self-start" disabled={isPending} aria-busy={isPending}>
        {isPending && showsSpinner ? <LoaderCircle className="motion-safe:animate-spin" /> : <Play />}
        {submitLabel}
      </Button>
    </form>
  );
}

const PROVIDER_NAMES: Record<Provider, string> = {
  anthropic: "Anthropic",
  deepseek: "DeepSeek",
  "openai-compatible": "OpenAI-compatible",
};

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

/** Those of the named fields that were filled in. The server checks their values. */
export function filledFields(form: FormData, ...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, form.get(name)?.toString().trim()]).filter(([, value]) => value));
}
