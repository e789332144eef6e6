"use client";

import { Check, Copy, KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { useRef, useState } from "react";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { Snippet } from "./snippets";

function CodeBlock({ label, text }: Snippet): ReactNode {
  const block = useRef<HTMLPreElement>(null);
  const [copiedText, setCopiedText] = useState<string | null>(null);
  const copied = copiedText === text;
  function copy(): void {
    // Over plain HTTP a page has no clipboard, which leaves the text selected to copy by hand.
    if (block.current) getSelection()?.selectAllChildren(block.current);
    navigator.clipboard?.writeText(text).then(
      () => setCopiedText(text),
      () => setCopiedText(null),
    );
  }
  return (
    <figure aria-label={label} className="min-w-0 rounded-md border bg-panel">
      <figcaption className="flex items-center justify-between gap-2 border-b py-1 pr-1 pl-3">
        <span className="wrap-anywhere font-medium text-xs">{label}</span>
        <Button size="sm" onClick={copy}>
          {copied ? <Check /> : <Copy />}
          {copied ? "Copied" : "Copy"}
        </Button>
      </figcaption>
      <pre ref={block} className="prose-text p-3 text-xs leading-5">
        {text}
      </pre>
    </figure>
  );
}

interface InstructionsProps {
  account: string;
  snippets: Snippet[];
  /** What stands for the key in the snippets. */
  placeholder: string;
  mayAddKey: boolean;
}

function KeyOffer({ placeholder, pending, make }: { placeholder: string; pending: boolean; make: () => void }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Button variant="primary" disabled={pending} onClick={make}>
        <KeyRound />
        Make an agent key
      </Button>
      <span className="text-muted">or put one that you have in place of {placeholder}.</span>
    </div>
  );
}

/** A new key lives only in this component's state, and is written into every snippet that needs one. */
export function Instructions({ account, snippets, placeholder, mayAddKey }: InstructionsProps): ReactNode {
  const { data: key, error, isPending, mutate } = useAction("addKey", { refresh: false });
  const needsKey = snippets.some(({ text }) => text.includes(placeholder));
  return (
    <>
      {needsKey && key && (
        <Notice tone="warn">
          The new key is filled in below, and is not shown again once you leave this page. It reaches only {account}, and cannot
          approve an order.
        </Notice>
      )}
      {needsKey && !key && mayAddKey && (
        <KeyOffer placeholder={placeholder} pending={isPending} make={() => mutate({ role: "agent", accounts: [account] })} />
      )}
      {needsKey && !mayAddKey && <Notice>Ask an admin for an agent key, and put it in place of {placeholder}.</Notice>}
      {needsKey && error && <Notice tone="bad">{error.message}</Notice>}
      {!needsKey && (
        <Notice>
          This needs no key, because it reads the data directory. An agent that also has a shell or file access there can go
          around the gate: run such an agent as another user, and connect it over HTTP.
        </Notice>
      )}
      {snippets.map(({ label, text }) => (
        <CodeBlock key={label} label={label} text={key ? text.replaceAll(placeholder, key) : text} />
      ))}
    </>
  );
}
