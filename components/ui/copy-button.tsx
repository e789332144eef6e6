"use client";

import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, type ButtonProps } from "./button";

/** Over plain HTTP a page has no clipboard, so `selectText` also selects the text, to be copied by hand. */
export function CopyButton({ text, selectText, ...button }: ButtonProps & { text: string; selectText(): void }): ReactNode {
  const [copiedText, setCopiedText] = useState<string | null>(null);
  const copied = copiedText === text;
  function copy(): void {
    selectText();
    navigator.clipboard?.writeText(text).then(
      () => setCopiedText(text),
      () => setCopiedText(null),
    );
  }
  return (
    <Button onClick={copy} {...button}>
      {copied ? <Check /> : <Copy />}
      {copied ? "Copied" : "Copy"}
    </Button>
  );
}
