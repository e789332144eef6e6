import { test as base, type Page } from "@playwright/test";

export { expect, type Page } from "@playwright/test";

/** Runs in the browser. React marks each element that it has taken over, and keeps a streamed part hidden until it shows it. */
function isHydrated(): boolean {
  if (document.querySelector('div[hidden][id^="S:"]')) return false;
  const controls = document.querySelectorAll("a, button, select, textarea, input:not([type=hidden])");
  return [...controls].every((control) => Object.keys(control).some((key) => key.startsWith("__reactProps$")));
}

/** A click or a key that arrives after a page has loaded, but before React has hydrated it, is lost. */
async function hydrated(page: Page): Promise<void> {
  if (page.url().startsWith("http")) await page.waitForFunction(isHydrated);
}

function waitForHydrationAfterLoads(page: Page): void {
  const andHydrate =
    <Args extends unknown[], Result>(load: (...args: Args) => Promise<Result>) =>
    async (...args: Args) => {
      const response = await load.apply(page, args);
      await hydrated(page);
      return response;
    };
  Object.assign(page, { goto: andHydrate(page.goto), reload: andHydrate(page.reload), goBack: andHydrate(page.goBack) });
}

/** Playwright's `test`, in which `goto`, `reload` and `goBack` return once the page answers to input. */
export const test = base.extend({
  browser: [
    async ({ browser }, use) => {
      browser.on("context", (context) => context.on("page", waitForHydrationAfterLoads));
      await use(browser);
    },
    { scope: "worker" },
  ],
});
