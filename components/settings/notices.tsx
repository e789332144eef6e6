import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { EmptyState } from "@/components/ui/states";

export function NotForRole({ children }: { children: ReactNode }): ReactNode {
  return (
    <EmptyState icon={Lock} title="Not open to your role">
      {children}
    </EmptyState>
  );
}

export function RealDataNotice({ things }: { things: string }): ReactNode {
  return <Notice tone="warn">These are this server's real {things}. A change here stays after you leave the demo.</Notice>;
}
