import { FileCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";

export function BundleButton({ id }: { id: string }): ReactNode {
  return (
    <Button asChild variant="ghost" size="sm">
      <a href={`/decisions/${id}/bundle`} title="One file with this trace and its proofs, to read and verify offline">
        <FileCheck /> Evidence bundle
      </a>
    </Button>
  );
}
