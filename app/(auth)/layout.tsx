import type { ReactNode } from "react";
import { Logo } from "@/components/ui/logo";

export default function AuthLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="flex min-h-dvh flex-col items-center justify-center gap-6 bg-panel px-4 pt-8 pb-24">
      <Logo />
      <div className="flex w-full max-w-sm flex-col gap-4 rounded-lg border bg-canvas p-6 shadow-xs">{children}</div>
    </main>
  );
}
