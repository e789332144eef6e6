import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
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
      <Table label="Sessions">
        <thead>
          <Row>
            <HeadCell>User</HeadCell>
            <HeadCell className="max-md:hidden">Browser</HeadCell>
            <HeadCell className="max-md:hidden">Address</HeadCell>
            <HeadCell className="max-md:hidden">Signed in</HeadCell>
            <HeadCell className="max-xl:hidden">Ends</HeadCell>
            <HeadCell>
              <span className="sr-only">Actions</span>
            </HeadCell>
          </Row>
        </thead>
        <tbody>
          {sessions.map(({ id, email, browser, client, startedAt, endsAt, isCurrent }) => (
            <Row key={id}>
              <Cell>
                <p className="wrap-anywhere font-medium">{email}</p>
                <p className="text-muted text-xs md:hidden">
                  {browser}, <Time value={startedAt} />
                </p>
              </Cell>
              <Cell className="max-md:hidden">{browser}</Cell>
              <Cell className="font-mono text-xs max-md:hidden">{client}</Cell>
              <Cell className="max-md:hidden">
                <Time value={startedAt} />
              </Cell>
              <Cell className="max-xl:hidden">
                <Time value={endsAt} />
              </Cell>
              <Cell numeric>
                {isCurrent ? (
                  <Badge tone="info">This browser</Badge>
                ) : (
                  <RevokeButton id={id} thing="session" name={`${email}, ${browser}`}>
                    That browser is signed out at once. The password still works.
                  </RevokeButton>
                )}
              </Cell>
            </Row>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
