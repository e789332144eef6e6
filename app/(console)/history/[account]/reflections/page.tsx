import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { knownParams } from "@/components/history/address";
import { Gaps, NoTrades } from "@/components/history/notices";
import { PeriodPicker } from "@/components/reflections/period-picker";
import { Reflections } from "@/components/reflections/reflections";
import { BadAddress } from "@/components/ui/bad-address";
import { PageBody, type RouteProps } from "@/components/ui/page";
import { reaches } from "@/lib/core/actor";
import { describeProblems, problemsOf } from "@/lib/core/errors";
import { reflectionParamsSchema } from "@/lib/features/memory/reflection/period";

export const metadata: Metadata = { title: "Reflections" };

export default async function ReflectionsPage({ params, searchParams }: RouteProps<"account">): Promise<ReactNode> {
  const viewer = await requireViewer();
  const { account } = await params;
  if (!reaches(viewer.actor, account)) notFound();
  const parsed = reflectionParamsSchema.safeParse({ ...knownParams(reflectionParamsSchema, await searchParams), account });
  if (!parsed.success)
    return <BadAddress problem={describeProblems(problemsOf(parsed.error))} restart={`/history/${account}/reflections`} />;
  const view = await viewer.query("readReflections", parsed.data);
  if (!view) return <NoTrades />;
  return (
    <PageBody>
      <PeriodPicker params={parsed.data} view={view} />
      <Gaps gaps={view.gaps} />
      <Reflections account={account} view={view} />
    </PageBody>
  );
}
