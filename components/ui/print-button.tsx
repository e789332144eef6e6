"use client";

import { Printer } from "lucide-react";
import type { ReactNode } from "react";
import { Button, type ButtonProps } from "./button";

export function PrintButton({ variant }: Pick<ButtonProps, "variant">): ReactNode {
  return (
    <Button variant={variant} size="sm" onClick={() => window.print()}>
      <Printer /> Print
    </Button>
  );
}
