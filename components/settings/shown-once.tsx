"use client";

import { type ReactNode, useRef } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { Field, Textarea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";

export function ShownOnce({ label, secret, children }: { label: string; secret: string; children: ReactNode }): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null);
  return (
    <div className="flex flex-col gap-3">
      <Field label={label}>
        <Textarea ref={box} readOnly rows={3} value={secret} className="resize-none break-all font-mono text-xs" />
      </Field>
      <Notice tone="warn">It is shown only this once. {children}</Notice>
      <CopyButton variant="primary" autoFocus text={secret} selectText={() => box.current?.select()} />
    </div>
  );
}
