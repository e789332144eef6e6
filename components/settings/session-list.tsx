import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { DataTable } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { OpenSession } from "@/lib/features/access/open-sessions";
import { RevokeButton } from "./revoke-button";

interface SessionListProps {
  sessions: (OpenSession & { browser: string; isCurrent: boolean })[];
  isCut: boolean;
}

export function SessionList({ sessions, isCut }: SessionListProps): ReactNode {
  return (
    <Section title="Sessions" aside={isCut ? `The newest ${sessions.length}` : `${sessions.length} open`}>
      <DataTable
        label="Sessions"
        items={sessions}
        keyOf={({ id }) => id}
        columns={[
          {
            head: "User",
            cell: ({ email, browser, startedAt }) => (
              <>
                <p className="wrap-anywhere font-medium">{email}</p>
                <p className="text-muted text-xs md:hidden">
                  {browser}, <Time value={startedAt} />
                </p>
              </>
            ),
          },
          { head: "Browser", hiddenBelow: "md", cell: ({ browser }) => browser },
          { head: "Address", hiddenBelow: "md", className: "font-mono text-xs", cell: ({ client }) => client },
          { head: "Signed in", hiddenBelow: "md", cell: ({ startedAt }) => <Time value={startedAt} /> },
          { head: "Ends", hiddenBelow: "xl", cell: ({ endsAt }) => <Time value={endsAt} /> },
          {
            head: "Actions",
            headHidden: true,
            numeric: true,
            cell: ({ id, email, browser, isCurrent }) =>
              isCurrent ? (
                <Badge tone="info">This browser</Badge>
              ) : (
                <RevokeButton id={id} thing="session" name={`${email}, ${browser}`}>
                  That browser is signed out at once. The password still works.
                </RevokeButton>
              ),
          },
        ]}
      />
    </Section>
  );
}
