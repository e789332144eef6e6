import type { ReactNode } from "react";
import { PageLoading } from "@/components/ui/page";

export default function Loading(): ReactNode {
  return <PageLoading title="Fund" />;
}
