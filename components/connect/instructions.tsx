"use client";

import { KeyRound } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Notice } from "@/components/ui/notice";
import type { Snippet } from "./ways";

function CodeBlock({ label, text }: Snippet): ReactNode {
  const block = useRef<HTMLPreElement>(null);
  return (
    <figure aria-label={label} className="min-w-0 rounded-md border bg-panel">
      <figcaption className="flex items-center justify-between gap-2 border-b py-1 pr-1 pl-3">
        <span className="wrap-anywhere font-medium text-xs">{label}</span>
        <CopyButton size="sm" text={text} selectText={() => block.current && getSelection()?.selectAllChildren(block.current)} />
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
        <div className="flex flex-wrap items-center gap-2">
          <Button variant="primary" disabled={isPending} onClick={() => mutate({ role: "agent", accounts: [account] })}>
            <KeyRound />
            Make an agent key
          </Button>
          <span className="text-muted">or put one that you have in place of {placeholder}.</span>
        </div>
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
