// @module-tag slow
import { readFileSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type LocalAuthority, startLocalAuthority } from "@/testing/fakes/fake-timestamp-authority";
import { pemOfFile } from "./certificates";
import { requestToken } from "./request-token";
import { verifyToken } from "./verify-token";

const HASH = "ab".repeat(32);
let tsa: LocalAuthority;
beforeAll(async () => {
  tsa = await startLocalAuthority();
});
afterAll(() => tsa.close());

const query = (hash = HASH, digest = "sha256") => tsa.openssl(`ts -query -digest ${hash} -${digest} -cert`);
const tokenOf = (options = "") => tsa.reply(query(), `-token_out ${options}`);
const check = (token: Uint8Array | string, trusted = [tsa.certificates]) => verifyToken(token, { hash: HASH, trusted });
const pem = (name: string) => readFileSync(tsa.path(`${name}.pem`), "utf8");
function signedBy(name: string, ...chain: string[]) {
  writeFileSync(tsa.path("chain.pem"), chain.map(pem).join(""));
  return tokenOf(`-signer ${name}.pem -inkey ${name}.key -chain chain.pem`);
}
function ask(answer: LocalAuthority["answer"], stop?: AbortSignal) {
  tsa.answer = answer;
  return requestToken(tsa, HASH, stop);
}

test("a good token verifies, here and in OpenSSL, and only the hash and a nonce were sent", async () => {
  const stamping = await ask((sent, response) => response.end(tsa.reply(sent)));
  if (!stamping.ok) throw new Error(stamping.message);
  expect(check(stamping.token)).toEqual({ ok: true, signer: "signer", time: stamping.time });
  writeFileSync(tsa.path("token"), Buffer.from(stamping.token, "base64"));
  expect(String(tsa.openssl(`ts -verify -token_in -in token -digest ${HASH} -CAfile root.pem`))).toContain("Verification: OK");
  expect(tsa.requests[0]?.toString("hex")).toMatch(
    new RegExp(`^30..0201013031300d060960864801650304020105000420${HASH}02..[0-9a-f]{2,18}0101ff$`),
  );
});

test("an RSA signer with SHA-384 and the older way to name its certificate verifies", () => {
  tsa.issue("rsa", "intermediate", "stamper");
  expect(check(tokenOf("-signer rsa.pem -inkey rsa.key -section old_style"))).toMatchObject({ ok: true, signer: "rsa" });
});

test.each<[string, LocalAuthority["answer"], string]>([
  ["a rejection", (sent, response) => response.end(tsa.reply(sent, "-section refusing")), "refused, with status 2"],
  ["a token for another hash", (_, response) => response.end(tsa.reply(query("cd".repeat(32)))), "The token is for cdcd"],
  ["a replayed token", (_, response) => response.end(tsa.reply(query())), "nonce is not the one sent"],
  ["a grant with no token", (_, response) => response.end(Buffer.from("30053003020100", "hex")), "sent no token"],
  ["a web page", (_, response) => response.end("<html>"), "not an RFC 3161 response"],
  ["a huge answer", (_, response) => response.end(Buffer.alloc(100_000)), "longer than 65536 bytes"],
  ["a redirect", (_, response) => response.writeHead(307, { location: tsa.url }).end(), "redirects are not followed"],
  ["a dropped connection", (_, response) => response.destroy(), "Could not reach"],
])("%s gives no token", async (_, answer, message) => {
  expect(await ask(answer)).toEqual({ ok: false, message: expect.stringContaining(message) });
});

test("the same bytes under another hash function are another hash", () => {
  expect(check(tsa.reply(query(HASH, "sha3-256"), "-token_out"))).toMatchObject({ kind: "wrong_hash" });
});

test("a signer is untrusted even if it carries a root of the trusted one's name", async () => {
  const other = await startLocalAuthority();
  writeFileSync(other.path("chain.pem"), readFileSync(other.path("intermediate.pem")) + other.certificates);
  const token = other.reply(query(), "-token_out -chain chain.pem");
  other.close();
  expect(check(token, [other.certificates]).ok).toBe(true);
  expect(check(token)).toMatchObject({ kind: "untrusted_signer" });
  expect(check(token, [])).toMatchObject({ kind: "untrusted_signer" });
});

test("the signer or the intermediate can be trusted directly", () => {
  expect([check(tokenOf(), [pem("signer")]).ok, check(tokenOf(), [pem("intermediate")]).ok]).toEqual([true, true]);
});

test.each([
  ["is no authority", "root", "web", ""],
  ["may only issue for the web", "root", "web_ca", ""],
  ["has expired", "root", "ca", "-days -1"],
  ["is deeper than its own issuer allows", "intermediate", "ca", ""],
])("a chain breaks at an issuer that %s", (_, parent, profile, options) => {
  tsa.issue("middle", parent, profile, options);
  tsa.issue("leaf", "middle", "stamper");
  expect(check(signedBy("leaf", "middle", "intermediate"))).toMatchObject({ kind: "untrusted_signer" });
});

test("an expired signer, or a web server under the same root, cannot sign a time", () => {
  tsa.issue("expired", "intermediate", "stamper", "-days -1");
  expect(check(signedBy("expired", "intermediate"))).toMatchObject({ kind: "unfit_certificate" });

  tsa.issue("site", "root", "web");
  const content = tsa.openssl("cms -verify -noverify -binary -inform DER", tokenOf());
  const form = "-binary -nodetach -cades -md sha256 -econtent_type 1.2.840.113549.1.9.16.1.4 -outform DER";
  const token = tsa.openssl(`cms -sign ${form} -signer site.pem -inkey site.key`, content);
  expect(check(token)).toMatchObject({ kind: "unfit_certificate", message: expect.stringContaining("not one for timestamps") });
});

test("a changed time or signature is caught", () => {
  const token = tokenOf();
  const flipped = (at: number) => token.map((byte, index) => (index === at ? byte ^ 1 : byte));
  const lastDigitOfTime = token.toString("latin1").search(/\d{14}Z/) + 13;
  expect(check(flipped(lastDigitOfTime))).toMatchObject({ kind: "bad_signature" });
  expect(check(flipped(token.length - 1))).toMatchObject({ kind: "bad_signature" });
});

test("bytes that are no token are unreadable, however nested or long", () => {
  const inputs = ["", "not a token", tokenOf().subarray(0, 300), Buffer.from("3080".repeat(30_000), "hex"), Buffer.alloc(70_000)];
  for (const input of inputs) expect(check(input)).toMatchObject({ kind: "unreadable" });
});

test("a certificate file may be DER or UTF-16, and a private key in it is left behind", () => {
  const key = readFileSync(tsa.path("root.key"), "utf8");
  const files = [
    tsa.openssl("x509 -in root.pem -outform DER"),
    Buffer.from(`\ufeff${tsa.certificates.replaceAll("\n", "\r\n")}`, "utf16le"),
    Buffer.from(key + tsa.certificates),
  ];
  for (const file of files) expect(pemOfFile(file, "root")).toBe(tsa.certificates);
  expect(() => pemOfFile(Buffer.from(key), "root.key")).toThrow("root.key: it holds no PEM certificate");
});
