"use server";

import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { requireViewer } from "@/components/data/viewer";
import { sharedRuntime, WORKSPACE_COOKIE } from "@/lib/server/console/console-runtime";

export async function enterDemoAction(): Promise<void> {
  await requireViewer();
  const demo = await sharedRuntime().workspaces.demo();
  (await cookies()).set(WORKSPACE_COOKIE, demo.id, { httpOnly: true, sameSite: "lax", path: "/" });
  redirect("/");
}

export async function leaveDemoAction(): Promise<void> {
  await requireViewer();
  (await cookies()).delete(WORKSPACE_COOKIE);
  redirect("/");
}
