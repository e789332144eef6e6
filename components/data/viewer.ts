import { cookies, headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import type { Actor } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { QueryName, QueryParams, QueryResult } from "@/lib/doors/runtime/queries";
import type { Workspace } from "@/lib/doors/runtime/workspace";
import { signInPath } from "@/lib/features/access/next-path";
import type { Desk } from "@/lib/gate/desk";
import { PATH_HEADER, sharedRuntime, WORKSPACE_COOKIE } from "@/lib/server/console/console-runtime";

/** The signed-in user, and the workspace that their browser is looking at. */
export interface Viewer {
  actor: Actor;
  workspace: Pick<Workspace, "id" | "kind" | "origin">;
  /** For signing the workspace's log, and for jobs that read it. Never hand it to a component. */
  log: Pick<Workspace, "database" | "signer">;
  desk: Desk;
  /** Runs a query of lib/doors/runtime/queries.ts as this user, off the server's thread. */
  query<Name extends QueryName>(name: Name, params: QueryParams<Name>): Promise<QueryResult<Name>>;
  /** Runs an operation of lib/doors/operations as this user. */
  act(name: string, input: unknown): Promise<unknown>;
  /** Refuses a request from a page that shows another workspace: a tab left open on the demo must never act on real accounts. */
  requireWorkspace(shown: string | null): void;
}

/** Null when nobody is signed in. */
export const currentViewer = cache(async (): Promise<Viewer | null> => {
  const requestHeaders = await headers();
  const { sessions, workspaces, runAction } = sharedRuntime();
  const actor = await sessions.actorOf(requestHeaders);
  if (!actor) return null;
  const workspace = workspaces.find((await cookies()).get(WORKSPACE_COOKIE)?.value);
  const { id, kind, origin, database, signer, desk, queries } = workspace;
  return {
    actor,
    workspace: { id, kind, origin },
    log: { database, signer },
    desk,
    query: (name, params) => queries.run(name, actor, params),
    act: (name, input) => runAction({ actor, workspace, headers: requestHeaders }, name, input),
    requireWorkspace(shown) {
      if (shown !== id)
        throw refusal("request_conflict", "This page shows other data than your browser now has open. Reload it.");
    },
  };
});

/** For actions and route handlers, which refuse rather than redirect. */
export async function signedInViewer(): Promise<Viewer> {
  const viewer = await currentViewer();
  if (!viewer) throw refusal("unauthorized", "You are signed out. Reload the page to sign in again.");
  return viewer;
}

/** Every page starts here. Without a session it leads to the sign-in page, and from there back. */
export async function requireViewer(): Promise<Viewer> {
  return (await currentViewer()) ?? redirect(signInPath((await headers()).get(PATH_HEADER)));
}
