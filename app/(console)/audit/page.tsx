import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { Checkpoints } from "@/components/audit/checkpoints";
import { Completeness } from "@/components/audit/completeness";
import { Days } from "@/components/audit/days";
import { ExportForm } from "@/components/audit/export-form";
import { Publishing } from "@/components/audit/publishing";
import { SigningKeys } from "@/components/audit/signing-keys";
import { Summary } from "@/components/audit/summary";
import { TimestampsPanel } from "@/components/audit/timestamps";
import { VerifyLog } from "@/components/audit/verify-log";
import { requireViewer } from "@/components/data/viewer";
import { Notice } from "@/components/ui/notice";
import { Page, type RouteProps } from "@/components/ui/page";
import { can } from "@/lib/core/actor";

export const metadata: Metadata = { title: "Audit" };

const beforeSchema = z.iso.date().optional().catch(undefined);

export default async function AuditPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const { actor, workspace, query } = await requireViewer();
  const before = beforeSchema.parse((await searchParams).before);
  const whole = actor.accounts === null;
  const administers = whole && can(actor, "administer");
  const own = workspace.kind === "own";
  const [status, accounts, timestamps, targets] = await Promise.all([
    query("readAuditStatus", { before }),
    query("listAccounts", undefined),
    query("readTimestamps", {}),
    own && administers ? query("readPublishing", {}) : null,
  ]);
  return (
    <Page title="Audit">
      {!own && (
        <Notice>This log is invented. It has a throwaway key of its own, and is neither published nor timestamped.</Notice>
      )}
      {!whole && (
        <Notice>You are limited to some accounts, so you can export and compare those, but not verify the whole log.</Notice>
      )}
      <Summary status={status} />
      <div className="grid grid-cols-1 items-start gap-4 xl:grid-cols-2">
        <div className="flex flex-col gap-4">
          {whole && <VerifyLog />}
          <Completeness accounts={accounts} />
          <ExportForm workspace={workspace.id} accounts={accounts.map(({ id }) => id)} whole={whole} />
        </div>
        <div className="flex flex-col gap-4">
          <Checkpoints checkpoints={status.checkpoints} />
          {own && <TimestampsPanel initial={timestamps} />}
          {targets && <Publishing initial={targets} />}
          <SigningKeys keys={status.keys} canRotate={administers} />
        </div>
      </div>
      <Days status={status} paged={before !== undefined} />
    </Page>
  );
}
