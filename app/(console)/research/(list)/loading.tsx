import type { ReactNode } from "react";
import { PageBody, PageHeader } from "@/components/ui/page-header";
import { SkeletonRows } from "@/components/ui/skeleton";

export default function Loading(): ReactNode {
  return (
    <>
      <PageHeader title="Research" />
      <PageBody>
        <SkeletonRows rows={12} />
      </PageBody>
    </>
  );
}
