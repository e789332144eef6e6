import type { ReactNode } from "react";
import { signOutAction } from "@/app/_lib/session-actions";
import { requireViewer } from "@/app/_lib/viewer";
import { leaveDemoAction } from "@/app/_lib/workspace-actions";
import { ViewerProvider } from "@/components/data/viewer-context";
import { Shell } from "@/components/shell/shell";
import { WorkspaceBanner } from "@/components/shell/workspace-banner";
import { leaveTracesAction } from "./fixtures/actions";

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
