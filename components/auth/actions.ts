"use server";

import { cookies, headers } from "next/headers";
import { redirect } from "next/navigation";
import { isRefusal } from "@/lib/core/errors";
import { createFirstUser } from "@/lib/features/access/first-user";
import { safeNextPath } from "@/lib/features/access/next-path";
import { setPasswordByLink } from "@/lib/features/access/passwords";
import type { SessionCookie } from "@/lib/features/access/sessions";
import { sharedRuntime, WORKSPACE_COOKIE } from "@/lib/server/console/console-runtime";
import type { CredentialsState } from "./credentials-form";

async function storeCookies(sessionCookies: SessionCookie[]): Promise<void> {
  const jar = await cookies();
  for (const { name, value, options } of sessionCookies) jar.set(name, value, options);
}

function refused(error: unknown, form: FormData): CredentialsState {
  if (!isRefusal(error)) throw error;
  return { email: String(form.get("email") ?? ""), error: error.message };
}

export async function signInAction(_previous: CredentialsState, form: FormData): Promise<CredentialsState> {
  try {
    await storeCookies(await sharedRuntime().sessions.signIn(Object.fromEntries(form), await headers()));
  } catch (error) {
    return refused(error, form);
  }
  redirect(safeNextPath(form.get("next")));
}

export async function setUpAction(previous: CredentialsState, form: FormData): Promise<CredentialsState> {
  try {
    await createFirstUser(sharedRuntime().desk.gate, Object.fromEntries(form));
  } catch (error) {
    return refused(error, form);
  }
  return signInAction(previous, form);
}

export async function setPasswordAction(previous: CredentialsState, form: FormData): Promise<CredentialsState> {
  try {
    form.set("email", await setPasswordByLink(sharedRuntime().desk.gate, Object.fromEntries(form)));
  } catch (error) {
    return refused(error, form);
  }
  return signInAction(previous, form);
}

export async function signOutAction(): Promise<void> {
  await storeCookies(await sharedRuntime().sessions.signOut(await headers()));
  (await cookies()).delete(WORKSPACE_COOKIE);
  redirect("/sign-in");
}
