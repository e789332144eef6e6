import { expect, onTestFinished, test } from "vitest";
import type { LogEvent } from "@/lib/core/events/events";
import { type ChatService, startFakeChat } from "@/testing/fakes/fake-chat";
import { sendNotice } from "./formats";
import { NOTICE_KIND_NAMES, type WebhookNotice } from "./notices";
import { noticeOf } from "./sum-up";

async function open(format: ChatService) {
  const chat = await startFakeChat(format);
  onTestFinished(chat.close);
  return { chat, send: (notice: WebhookNotice) => sendNotice({ url: `${chat.url}/topic`, format }, notice) };
}

const worded = (line: string, account = "main") => ({
  event: { seq: 7, account, body: { time: "2026-01-05T15:00:00.000Z" } } as LogEvent,
  title: "An order needs approval",
  lines: [line],
  path: "/approvals/a_b",
});

test.each([
  ["http://localhost:4400", { description: "Buy.\n<http://localhost:4400/approvals/a_b>" }],
  ["http://[::1]:4400", { description: "Buy.\n<http://[::1]:4400/approvals/a_b>" }],
  ["http://desk.:4400", { description: "Buy.\n<http://desk.:4400/approvals/a_b>" }],
  ["https://desk.example.com", { description: "Buy.", url: "https://desk.example.com/approvals/a_b" }],
])("a notice from %s reaches Discord with its link", async (publicUrl, embed) => {
  const { chat, send } = await open("discord");
  expect(await send(noticeOf("hold", worded("Buy."), [], publicUrl))).toEqual({ delivered: true, result: "HTTP 204" });
  expect(JSON.parse(chat.requests[0]?.body ?? "").embeds).toEqual([{ title: "An order needs approval\\: main", ...embed }]);
});

test.each(["discord", "slack", "ntfy"] as const)("the longest summed-up notices are within the limits of %s", async (format) => {
  const { send } = await open(format);
  for (const kind of NOTICE_KIND_NAMES) {
    for (const line of ["&".repeat(5000), "_".repeat(300), "語".repeat(5000), `a${"𠮷".repeat(5000)}`]) {
      const one = worded(line, `a${"_".repeat(63)}`);
      const notice = noticeOf(kind, one, Array(4999).fill({ ...one }), "http://localhost:4400");
      expect(notice.text).toMatch(/^\P{Cs}+\nAnd 4,99\d more\.$/u);
      expect(await send(notice)).toMatchObject({ delivered: true });
    }
  }
});
