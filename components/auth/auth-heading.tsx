import type { ReactNode } from "react";

export function AuthHeading({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <header className="flex flex-col gap-1">
      <h1 className="font-semibold text-lg tracking-tight">{title}</h1>
      {children && <p className="text-muted">{children}</p>}
    </header>
  );
}
