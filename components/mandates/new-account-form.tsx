"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useMemo, useState } from "react";
import type { ServerAction } from "@/components/data/action-types";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Section, SectionBody } from "@/components/ui/card";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { starterMandate } from "@/lib/core/mandate/file";
import { type Draft, readDraft } from "./draft";
import { DraftNotices, MandateEditor } from "./mandate-editor";
import { newAccountSchema } from "./new-account-schema";

/** The part of a new account that belongs to the paper venue. `field` draws one input of the form. */
function PaperTerms({ field }: { field(name: "cash" | "feeBps", label: string, hint: string): ReactNode }): ReactNode {
  return (
    <Section title="Paper venue" aside="No real money">
      <SectionBody className="grid gap-4 sm:grid-cols-2">
        {field("cash", "Starting cash", "In the account's currency.")}
        {field("feeBps", "Fee (bps)", "Charged on the value of each fill.")}
      </SectionBody>
    </Section>
  );
}

export function NewAccountForm({ createAction }: { createAction: ServerAction<void> }): ReactNode {
  const [terms, setTerms] = useState({ id: "", currency: "USD", cash: "100000", feeBps: "0" });
  const [draft, setDraft] = useState((): Draft => ({ yaml: starterMandate(), typed: {} }));
  const [attempted, setAttempted] = useState(false);
  const reading = useMemo(() => readDraft(draft), [draft]);
  const create = useAction(createAction, { refresh: false });
  const router = useRouter();
  const parsed = newAccountSchema.safeParse(terms);

  function field(name: keyof typeof terms, label: string, hint: string): ReactNode {
    const error = attempted || terms[name] ? parsed.error?.issues.find(({ path }) => path[0] === name)?.message : undefined;
    return (
      <Field label={label} hint={hint} error={error}>
        <Input
          value={terms[name]}
          autoComplete="off"
          aria-invalid={error !== undefined}
          onChange={(event) => setTerms({ ...terms, [name]: event.target.value.trim() })}
        />
      </Field>
    );
  }

  function submit(): void {
    setAttempted(true);
    if (!parsed.success || !reading.mandate) return;
    create.mutate({ ...parsed.data, mandate: reading.mandate }, { onSuccess: () => router.push(`/accounts/${parsed.data.id}`) });
  }

  return (
    <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
      <div className="flex min-w-0 flex-col gap-4 lg:sticky lg:top-4">
        <Section title="Account">
          <SectionBody className="grid gap-4 sm:grid-cols-2">
            {field("id", "Account id", "Agents name the account by it. It cannot be changed.")}
            {field("currency", "Currency", "For cash, prices and limits.")}
          </SectionBody>
        </Section>
        <PaperTerms field={field} />
        <DraftNotices reading={reading} />
        {create.error && <Notice tone="bad">{create.error.message}</Notice>}
        <Button variant="primary" disabled={!reading.mandate || create.isPending || create.isSuccess} onClick={submit}>
          Create account with this mandate
        </Button>
      </div>
      <MandateEditor draft={draft} reading={reading} currency={terms.currency} onChange={setDraft} />
    </div>
  );
}
