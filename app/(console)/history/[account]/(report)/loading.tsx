import type { ReactNode } from "react";
import { PageBody } from "@/components/ui/page-header";
import { SkeletonRows } from "@/components/ui/skeleton";

export default function Loading(): ReactNode {
  return (
    <PageBody>
      <SkeletonRows rows={12} />
    </PageBody>
  );
}
