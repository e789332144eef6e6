"use client";

import { Menu } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";

export function PhoneMenu({ children }: { children: ReactNode }): ReactNode {
  const trigger = (
    <Button variant="ghost" size="icon" aria-label="Menu">
      <Menu />
    </Button>
  );
  // The key closes the menu once another page opens.
  return (
    <Dialog key={usePathname()} title="Menu" place="left" trigger={trigger}>
      {children}
    </Dialog>
  );
}
