"use client";

import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import type { Snippet } from "./snippets";

export function CodeBlock({ label, text }: Snippet): ReactNode {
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
