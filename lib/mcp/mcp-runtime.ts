import type { ApiRuntime } from "@/lib/api/api-runtime";
import type { ResearchRuns } from "@/lib/server/research-runs";

export interface McpRuntime extends ApiRuntime {
  research: ResearchRuns;
}
