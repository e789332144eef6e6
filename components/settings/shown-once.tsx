"use client";

import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Field, Textarea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";

export function ShownOnce({ label, secret, children }: { label: string; secret: string; children: ReactNode }): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const [copied, setCopied] = useState(false);
  function copy(): void {
    // Over plain HTTP a page has no clipboard, which leaves the text selected to copy by hand.
    box.current?.select();
    navigator.clipboard?.writeText(secret).then(
      () => setCopied(true),
      () => setCopied(false),
    );
  }
  return (
    <div className="flex flex-col gap-3">
      <Field label={label}>
        <Textarea ref={box} readOnly rows={3} value={secret} className="resize-none break-all font-mono text-xs" />
      </Field>
      <Notice tone="warn">It is shown only this once. {children}</Notice>
      <Button variant="primary" onClick={copy} autoFocus>
        {copied ? <Check /> : <Copy />}
        {copied ? "Copied" : "Copy"}
      </Button>
    </div>
  );
}
