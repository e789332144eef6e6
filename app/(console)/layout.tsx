import type { ReactNode } from "react";
import { signOutAction } from "@/components/auth/actions";
import { requireViewer } from "@/components/data/viewer";
import { ViewerProvider } from "@/components/data/viewer-context";
import { leaveTracesAction } from "@/components/fixtures/actions";
import { leaveDemoAction } from "@/components/shell/actions";
import { Shell } from "@/components/shell/shell";
import { WorkspaceBanner } from "@/components/shell/workspace-banner";

export default async function ConsoleLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const { actor, workspace } = await requireViewer();
  return (
    <ViewerProvider actor={actor} workspace={workspace.id}>
      <Shell
        actor={actor}
        signOut={signOutAction}
        banner={<WorkspaceBanner workspace={workspace} leaveDemo={leaveDemoAction} leaveTraces={leaveTracesAction} />}
      >
        {children}
      </Shell>
    </ViewerProvider>
  );
}
