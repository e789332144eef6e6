import type { ReactNode } from "react";
import { BodyLoading } from "@/components/ui/page";

export default function Loading(): ReactNode {
  return <BodyLoading rows={8} />;
}
