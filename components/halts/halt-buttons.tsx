import { ArrowDownToLine, OctagonX, Pause, Play } from "lucide-react";
import type { ReactNode } from "react";
import type { Ask } from "@/components/data/action-dialog";
import { Button } from "@/components/ui/button";
import { isLiftedBy } from "@/lib/core/state/stops";
import type { ScopeParams, ShownStops } from "@/lib/features/accounts/halts";
import { confirmFlatten, confirmHalt, confirmResume } from "./confirmations";
import { isHaltLevel } from "./wording";

/** For one account or one group: those that would change something. */
export function HaltButtons({ scope, shown, ask }: { scope: ScopeParams; shown: ShownStops; ask: Ask }): ReactNode {
  const own = shown.stops.filter((stop) => isLiftedBy(stop, scope.group));
  const level = own.map(({ kind }) => kind).find(isHaltLevel);
  return (
    <>
      {!level && (
        <Button onClick={() => ask(confirmHalt(scope, "pause", shown))}>
          <Pause /> Pause
        </Button>
      )}
      {level !== "full" && (
        <Button onClick={() => ask(confirmHalt(scope, "full", shown))}>
          <OctagonX className="text-bad" /> {level === "flatten" ? "Stop closing" : "Halt"}
        </Button>
      )}
      {level !== "flatten" && (
        <Button onClick={() => ask(confirmFlatten(scope))}>
          <ArrowDownToLine className="text-bad" /> Flatten
        </Button>
      )}
      {own.length > 0 && (
        <Button variant="primary" onClick={() => ask(confirmResume(scope, shown))}>
          <Play /> Resume
        </Button>
      )}
    </>
  );
}
