import { expect, onTestFinished, test } from "vitest";
import { openScratch } from "@/testing/doors/scratch";
import { startLocalAuthority } from "@/testing/fakes/fake-timestamp-authority";

test("timestamps start off, and turn on only with both an address and a certificate", async () => {
  const { run, json, file } = openScratch();
  const tsa = await startLocalAuthority();
  onTestFinished(tsa.close);
  const on = ["audit", "timestamps", "on", "--url", tsa.url];

  expect((await run("audit", "timestamps")).out).toContain("Timestamps are off.");
  expect(await run("audit", "timestamps", "run")).toMatchObject({ status: 2, err: expect.stringContaining("Turn them on") });
  expect(await run(...on)).toMatchObject({ status: 2, err: expect.stringContaining("together") });
  expect((await run(...on, "--certificate", file("notes.txt", "hello"))).err).toContain("notes.txt: it holds no PEM certificate");

  expect(await json(...on, "--certificate", tsa.path("root.pem"))).toMatchObject({ url: tsa.url });
  expect(await json("audit", "timestamps", "run")).toMatchObject({ backlog: 0 });
  expect(await json("audit", "timestamps", "off")).toMatchObject({ url: null });
});
