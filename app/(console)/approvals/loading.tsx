import type { ReactNode } from "react";
import { SkeletonRows } from "@/components/ui/states";

export default function Loading(): ReactNode {
  return <SkeletonRows rows={4} />;
}
