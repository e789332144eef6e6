import { startServer } from "./support/server";
import { expect, test } from "./support/test";

test("before sign-in, the browser loads the web manifest and every icon, each at the size that it declares", async ({ page }) => {
  const server = await startServer();
  try {
    await page.goto(`${server.url}/sign-in`);
    // The browser's own loader, which the content security policy governs.
    const { data, errors } = await (await page.context().newCDPSession(page)).send("Page.getAppManifest");
    expect(errors).toEqual([]);
    const manifest: { icons: { src: string; sizes: string }[] } = JSON.parse(data ?? "");
    expect(manifest).toMatchObject({ name: "Countersign", start_url: "/", display: "standalone" });

    const linked = await page
      .locator("link[rel*=icon]")
      .evaluateAll((links: HTMLLinkElement[]) => links.map(({ href, sizes }) => ({ src: href, sizes: sizes.value })));
    const icons = [...linked, ...manifest.icons];
    expect(icons.map(({ sizes }) => sizes)).toEqual(["32x32", "", "180x180", "192x192", "512x512", "512x512"]);
    for (const { src, sizes } of icons) {
      const drawn = await page.evaluate(async (address) => {
        const image = Object.assign(new Image(), { src: address });
        await image.decode();
        return `${image.naturalWidth}x${image.naturalHeight}`;
      }, src);
      if (sizes) expect(drawn, src).toBe(sizes);
    }
  } finally {
    await server.stop();
  }
});
