import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";

export async function seriousViolations(page: Page): Promise<string[]> {
  // A colour that is still fading would be measured half way, and after a navigation the title arrives last.
  await page.waitForFunction(() => document.title && !document.getAnimations().some((each) => each instanceof CSSTransition));
  // Legacy mode differs only for frames, which the console has none of, and saves opening a second page.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0]?.html.slice(0, 200)}`);
}
