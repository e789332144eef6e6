import type { Metadata } from "next";
import { headers } from "next/headers";
import { userAgentFromString } from "next/server";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { RealDataNotice } from "@/components/settings/notices";
import { PasswordForm } from "@/components/settings/password-form";
import { SessionList } from "@/components/settings/session-list";
import { MIN_PASSWORD_LENGTH } from "@/lib/features/access/credentials";
import { listSessions, MAX_SESSIONS_LISTED } from "@/lib/features/access/open-sessions";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

export const metadata: Metadata = { title: "Sessions" };

function describeBrowser(userAgent: string | null): string {
  const { browser, os } = userAgentFromString(userAgent ?? "");
  return [browser.name ?? "Unknown browser", os.name].filter(Boolean).join(" on ");
}

export default async function SessionsPage(): Promise<ReactNode> {
  const { actor, workspace } = await requireViewer();
  const { desk, clock, sessions } = sharedRuntime();
  const current = await sessions.sessionOf(await headers());
  const open = await listSessions(desk.db, clock, actor);
  return (
    <>
      {workspace.kind !== "own" && <RealDataNotice things="sessions" />}
      <SessionList
        sessions={open.map((session) => ({
          ...session,
          browser: describeBrowser(session.userAgent),
          isCurrent: session.id === current?.id,
        }))}
        isCut={open.length === MAX_SESSIONS_LISTED}
      />
      <PasswordForm minLength={MIN_PASSWORD_LENGTH} />
    </>
  );
}
