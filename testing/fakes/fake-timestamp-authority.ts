import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { listenOnLoopback } from "./fake-server";

const CONFIG = `
[req]
distinguished_name = names
[names]
[ca]
basicConstraints = critical, CA:true
keyUsage = critical, keyCertSign
[last_ca]
basicConstraints = critical, CA:true, pathlen:0
[web_ca]
basicConstraints = critical, CA:true
extendedKeyUsage = serverAuth
[stamper]
keyUsage = critical, digitalSignature
extendedKeyUsage = critical, timeStamping
[web]
extendedKeyUsage = serverAuth
[granting]
serial = serial
signer_digest = sha256
default_policy = 1.2.3.4
digests = sha256, sha3-256
ess_cert_id_alg = sha256
[old_style]
serial = serial
signer_digest = sha384
default_policy = 1.2.3.4
digests = sha256
ess_cert_id_alg = sha1
[refusing]
serial = serial
signer_digest = sha256
default_policy = 1.2.3.4
digests = sha512
`;

/** A timestamp authority made of `openssl ts`, on loopback: root, intermediate, signer. */
export interface LocalAuthority {
  url: string;
  /** The root, as PEM. */
  certificates: string;
  requests: Buffer[];
  /** Replace it to misbehave. */
  answer(query: Buffer, response: ServerResponse): void;
  /** `options` are added to those of `openssl ts -reply`, and win over them. */
  reply(query: Buffer, options?: string): Buffer;
  /** Writes NAME.pem and NAME.key. `profile` is a section of the configuration above. */
  issue(name: string, issuer: string, profile: string, options?: string): void;
  openssl(args: string, input?: Uint8Array): Buffer;
  path(file: string): string;
  close(): void;
}

export async function startLocalAuthority(): Promise<LocalAuthority> {
  const cwd = mkdtempSync(join(tmpdir(), "countersign-test-"));
  const path = (file: string): string => join(cwd, file);
  const openssl = (args: string, input?: Uint8Array): Buffer =>
    execFileSync("openssl", args.trim().split(" "), { cwd, input, stdio: "pipe" });
  const newKey = (name: string): string => {
    const kind = name.startsWith("rsa") ? "rsa:2048" : "ec -pkeyopt ec_paramgen_curve:P-256";
    return `req -config conf -new -newkey ${kind} -nodes -keyout ${name}.key -subj /CN=${name}`;
  };
  function issue(name: string, issuer: string, profile: string, options = ""): void {
    const signing = `-CA ${issuer}.pem -CAkey ${issuer}.key -CAcreateserial -extfile conf -extensions ${profile}`;
    openssl(`x509 -req ${signing} -out ${name}.pem -days 2 ${options}`, openssl(newKey(name)));
  }
  writeFileSync(path("conf"), CONFIG);
  writeFileSync(path("serial"), "01\n");
  openssl(`${newKey("root")} -x509 -extensions ca -days 2 -out root.pem`);
  issue("intermediate", "root", "last_ca");
  issue("signer", "intermediate", "stamper");

  const server = await listenOnLoopback(async (request, response) => {
    // openssl blocks this thread, so a kept connection could time out just as it is used again.
    response.setHeader("connection", "close");
    const query = await buffer(request);
    authority.requests.push(query);
    authority.answer(query, response);
  });
  const authority: LocalAuthority = {
    url: `${server.url}/`,
    certificates: readFileSync(path("root.pem"), "utf8"),
    requests: [],
    answer: (query, response) => void response.end(authority.reply(query)),
    reply(query, options = "") {
      writeFileSync(path("query"), query);
      const signing = "-section granting -signer signer.pem -inkey signer.key -chain intermediate.pem";
      return openssl(`ts -reply -config conf -queryfile query ${signing} ${options}`);
    },
    issue,
    openssl,
    path,
    close() {
      void server.close();
      rmSync(cwd, { recursive: true, force: true });
    },
  };
  return authority;
}
