import type { Metadata } from "next";
import type { ReactNode } from "react";
import { setPasswordAction } from "@/components/auth/actions";
import { AuthHeading } from "@/components/auth/auth-heading";
import { CredentialsForm } from "@/components/auth/credentials-form";
import { LinkButton } from "@/components/ui/button";
import type { RouteProps } from "@/components/ui/page";
import { MIN_PASSWORD_LENGTH } from "@/lib/features/access/credentials";
import { linkedUser } from "@/lib/features/access/passwords";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

export const metadata: Metadata = { title: "Choose a password" };

export default async function SetPasswordPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const token = String((await searchParams).token ?? "");
  const { desk, clock } = sharedRuntime();
  const user = await linkedUser(desk.db, clock, token);
  if (!user) {
    return (
      <>
        <AuthHeading title="This link does not work">
          It has been used, is incomplete, or is more than 24 hours old. Ask an admin for a new one.
        </AuthHeading>
        <LinkButton href="/sign-in">Sign in</LinkButton>
      </>
    );
  }
  return (
    <>
      <AuthHeading title="Choose a password" />
      <CredentialsForm
        action={setPasswordAction}
        hidden={{ token }}
        email={user.email}
        submitLabel="Set password"
        minPasswordLength={MIN_PASSWORD_LENGTH}
      />
    </>
  );
}
