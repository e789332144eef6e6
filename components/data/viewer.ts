import { cookies, headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import type { Actor } from "@/lib/core/actor";
import type { QueryName, QueryParams, QueryResult } from "@/lib/doors/runtime/queries";
import { signInPath } from "@/lib/features/access/next-path";
import type { Desk } from "@/lib/gate/desk";
import { PATH_HEADER, sharedRuntime, WORKSPACE_COOKIE } from "@/lib/server/console/console-runtime";
import type { Workspace } from "@/lib/server/console/workspaces";

/** The signed-in user, and the workspace that their browser is looking at. */
export interface Viewer {
  actor: Actor;
  workspace: Pick<Workspace, "id" | "kind" | "origin">;
  /** For signing the workspace's log, and for jobs that read it. Never hand it to a component. */
  log: Pick<Workspace, "database" | "signer">;
  desk: Desk;
  /** Runs a query of lib/doors/runtime/queries.ts as this user, off the server's thread. */
  query<Name extends QueryName>(name: Name, params: QueryParams<Name>): Promise<QueryResult<Name>>;
}

/** Null when nobody is signed in: for route handlers, which answer 401 rather than redirect. */
export const currentViewer = cache(async (): Promise<Viewer | null> => {
  const requestHeaders = await headers();
  const { sessions, workspaces } = sharedRuntime();
  const actor = await sessions.actorOf(requestHeaders);
  if (!actor) return null;
  const { id, kind, origin, database, signer, desk, queries } = workspaces.find((await cookies()).get(WORKSPACE_COOKIE)?.value);
  return {
    actor,
    workspace: { id, kind, origin },
    log: { database, signer },
    desk,
    query: (name, params) => queries.run(name, actor, params),
  };
});

/** Every page and server action starts here. Without a session it leads to the sign-in page, and from there back. */
export async function requireViewer(): Promise<Viewer> {
  return (await currentViewer()) ?? redirect(signInPath((await headers()).get(PATH_HEADER)));
}
