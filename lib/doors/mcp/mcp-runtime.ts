import type { ApiRuntime } from "@/lib/doors/http/api-runtime";
import type { ResearchRuns } from "@/lib/features/research/research-runs";

export interface McpRuntime extends ApiRuntime {
  research: ResearchRuns;
}
