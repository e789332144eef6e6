import type { ReactNode } from "react";
import { SkeletonRows } from "@/components/ui/skeleton";

export default function Loading(): ReactNode {
  return <SkeletonRows rows={4} />;
}
