import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { TraceView } from "@/components/trace/trace-view";
import { verifyForViewer } from "@/components/trace/verify-for-viewer";
import type { RouteProps } from "@/components/ui/page";

export const metadata: Metadata = { title: "Trace" };

export default async function TracePage({ params }: RouteProps<"id">): Promise<ReactNode> {
  const viewer = await requireViewer();
  const { id } = await params;
  const [trace, verification] = await Promise.all([viewer.query("readTrace", { id }), verifyForViewer(viewer, id)]);
  return trace ? <TraceView trace={trace} verification={verification} /> : notFound();
}
