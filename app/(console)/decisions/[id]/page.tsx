import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_lib/viewer";
import { TraceView } from "@/components/trace/trace-view";
import { reviewAction } from "./actions";

export const metadata: Metadata = { title: "Trace" };

export default async function TracePage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const viewer = await requireViewer();
  const trace = await viewer.query("readTrace", { id: (await params).id });
  return trace ? <TraceView trace={trace} review={reviewAction} /> : notFound();
}
