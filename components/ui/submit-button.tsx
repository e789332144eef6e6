"use client";

import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { useFormStatus } from "react-dom";
import { Button, type ButtonProps } from "./button";

/** Submits its form, and cannot be pressed again while the action runs. */
export function SubmitButton({ children, disabled, ...props }: ButtonProps): ReactNode {
  const { pending } = useFormStatus();
  return (
    <Button type="submit" variant="primary" disabled={pending || disabled} aria-busy={pending} {...props}>
      {pending && <LoaderCircle className="motion-safe:animate-spin" />}
      {children}
    </Button>
  );
}
