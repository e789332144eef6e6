import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { ViewerProvider } from "@/components/data/viewer-context";
import { Shell } from "@/components/shell/shell";

export default async function ConsoleLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const { actor, workspace } = await requireViewer();
  return (
    <ViewerProvider actor={actor} workspace={workspace.id}>
      <Shell actor={actor} workspace={workspace}>
        {children}
      </Shell>
    </ViewerProvider>
  );
}
