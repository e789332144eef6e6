import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { signInAction } from "@/components/auth/actions";
import { AuthHeading } from "@/components/auth/auth-heading";
import { CredentialsForm } from "@/components/auth/credentials-form";
import { currentViewer } from "@/components/data/viewer";
import type { RouteProps } from "@/components/ui/page";
import { hasUsers } from "@/lib/features/access/first-user";
import { safeNextPath } from "@/lib/features/access/next-path";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const next = safeNextPath((await searchParams).next);
  if (await currentViewer()) redirect(next);
  if (!(await hasUsers(sharedRuntime().desk.db))) {
    return (
      <AuthHeading title="No users yet">
        The server printed a one-time link in its terminal as it started. Open that link to create the first user. If it is lost,
        restart the server for a new one. A server that an agent started prints no link: run{" "}
        <code>countersign user add EMAIL --role admin</code>.
      </AuthHeading>
    );
  }
  return (
    <>
      <AuthHeading title="Sign in" />
      <CredentialsForm action={signInAction} hidden={{ next }} submitLabel="Sign in" />
      <p className="mt-4 text-muted text-xs">
        Locked out? Ask an admin, or run <code className="whitespace-nowrap font-mono">countersign user reset EMAIL</code> on the
        server.
      </p>
    </>
  );
}
