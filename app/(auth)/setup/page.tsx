import type { Metadata } from "next";
import type { ReactNode } from "react";
import { setUpAction } from "@/components/auth/actions";
import { AuthHeading } from "@/components/auth/auth-heading";
import { CredentialsForm } from "@/components/auth/credentials-form";
import { LinkButton } from "@/components/ui/button";
import type { RouteProps } from "@/components/ui/page";
import { MIN_PASSWORD_LENGTH } from "@/lib/features/access/credentials";
import { hasUsers, isSetupTokenOpen } from "@/lib/features/access/first-user";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

export const metadata: Metadata = { title: "Create the first user" };

export default async function SetupPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const { token } = await searchParams;
  const { desk, clock } = sharedRuntime();
  if (await hasUsers(desk.db)) {
    return (
      <>
        <AuthHeading title="The first user already exists">A set-up link works only once.</AuthHeading>
        <LinkButton variant="primary" href="/sign-in">
          Sign in
        </LinkButton>
      </>
    );
  }
  if (typeof token !== "string" || !(await isSetupTokenOpen(desk.db, clock, token))) {
    return (
      <AuthHeading title="This link does not work">
        It is incomplete, or more than 24 hours old. Copy the whole link from the server's terminal, or restart the server for a
        new one.
      </AuthHeading>
    );
  }
  return (
    <>
      <AuthHeading title="Create the first user">
        You will be the administrator. The address is only your name here: no mail is sent to it.
      </AuthHeading>
      <CredentialsForm
        action={setUpAction}
        hidden={{ token }}
        submitLabel="Create user"
        minPasswordLength={MIN_PASSWORD_LENGTH}
      />
    </>
  );
}
