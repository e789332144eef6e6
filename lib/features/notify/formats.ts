import type { WebhookNotice } from "./notices";
import { type PostResult, postJson } from "./send";

interface Format {
  label: string;
  request(url: URL, notice: WebhookNotice): { url: URL; body: object };
}

const headline = ({ title, account }: WebhookNotice): string => (account ? `${title}: ${account}` : title);
const forSlack = (text: string): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const forDiscord = (text: string): string => text.replace(/[\\*_~`|<>[\]()#@:-]/g, "\\$&");

const SLACK_SECTION_LENGTH = 3000;

/** Escaping can make a text five times as long. A cut leaves no half of an escape. */
function slackSection(text: string): string {
  const escaped = forSlack(text);
  return escaped.length <= SLACK_SECTION_LENGTH
    ? escaped
    : `${escaped.slice(0, SLACK_SECTION_LENGTH - 1).replace(/&\w*$|\p{Cs}$/u, "")}…`;
}

/** Discord refuses the whole message if an embed's `url` has a host without a dot, so such a link goes into the text. */
function discordEmbed(notice: WebhookNotice): object {
  const [title, description] = [forDiscord(headline(notice)), forDiscord(notice.text)];
  const hasDottedHost = /[^.]\.[^.]/.test(new URL(notice.url).hostname);
  return hasDottedHost ? { title, description, url: notice.url } : { title, description: `${description}\n<${notice.url}>` };
}

export const FORMATS = {
  json: { label: "JSON", request: (url, notice) => ({ url, body: notice }) },
  slack: {
    label: "Slack",
    request: (url, notice) => ({
      url,
      body: {
        text: forSlack(headline(notice)),
        mrkdwn: false,
        blocks: [
          {
            type: "section",
            text: { type: "plain_text", emoji: false, text: slackSection(`${headline(notice)}\n${notice.text}`) },
          },
          { type: "section", text: { type: "mrkdwn", verbatim: true, text: `<${forSlack(notice.url)}|Open in Countersign>` } },
        ],
      },
    }),
  },
  discord: {
    label: "Discord",
    request: (url, notice) => ({
      url,
      body: {
        allowed_mentions: { parse: [] },
        embeds: [discordEmbed(notice)],
      },
    }),
  },
  ntfy: {
    label: "ntfy",
    // As JSON, so that no text goes into a header. ntfy takes that at its root, with the topic in the body.
    request(url, notice) {
      const segments = url.pathname.split("/").filter(Boolean);
      const root = new URL(url);
      root.pathname = segments.slice(0, -1).join("/");
      return { url: root, body: { topic: segments.at(-1), title: headline(notice), message: notice.text, click: notice.url } };
    },
  },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;
export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];

export function sendNotice(webhook: { url: string; format: FormatName }, notice: WebhookNotice): Promise<PostResult> {
  const { url, body } = FORMATS[webhook.format].request(new URL(webhook.url), notice);
  return postJson(url, JSON.stringify(body));
}
