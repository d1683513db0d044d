// Private keys and provider tokens. Only formats that a provider marks as its own: guessing by entropy blocks honest work.
import type { Draft } from "./rule";

export interface Secret {
  kind: string;
  value: string;
  line: number;
}

const token = (pattern: string): RegExp => new RegExp(`(?<![A-Za-z0-9_+/-])(?:${pattern})(?![A-Za-z0-9])`, "g");

const FORMATS: [string, RegExp][] = [
  [
    "a private key",
    /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?!-----)[\s\S]){0,300}?[A-Za-z0-9+/]{40}(?:(?!-----)[\s\S]){0,14000}/g,
  ],
  ["a private key", /PuTTY-User-Key-File-\d:[\s\S]{0,3000}?Private-Lines: \d+\s+[A-Za-z0-9+/=\s]{40,4000}/g],
  ["an age secret key", token("AGE-SECRET-KEY-1[A-Z0-9]{58}")],
  ["an AWS access key", token("(?:AKIA|ASIA)[A-Z0-9]{16}")],
  [
    "an AWS secret key",
    /(?<=aws_?secret_?(?:access_?)?key["']?\s{0,3}[:=]\s{0,3}["']?)[A-Za-z0-9+/]{40}(?![A-Za-z0-9+/])/gi,
  ],
  ["a GitHub token", token("gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\\w{50,255}")],
  ["a GitLab token", token("gl(?:pat|dt|rt|ptt)-[\\w-]{20,255}")],
  ["an Anthropic key", token("sk-ant-[a-z]+\\d\\d-[\\w-]{32,255}")],
  ["an OpenAI key", token("sk-(?:proj|svcacct|admin)-[\\w-]{40,255}|sk-[A-Za-z0-9]{48}")],
  ["an OpenRouter key", token("sk-or-v1-[0-9a-f]{64}")],
  ["a Google key", token("AIza[\\w-]{35}|GOCSPX-[\\w-]{28}")],
  ["a Slack token", token("xox[abeprs]-\\d{6,}-[A-Za-z0-9-]{16,255}|xapp-\\d-[A-Za-z0-9-]{30,255}")],
  ["a Slack webhook", /hooks\.slack\.com\/services\/T[A-Z0-9]{8,12}\/B[A-Z0-9]{8,12}\/[A-Za-z0-9]{24}/g],
  ["a Stripe live key", token("[sr]k_live_[A-Za-z0-9]{20,255}")],
  ["an npm token", token("npm_[A-Za-z0-9]{36}")],
  ["a PyPI token", token("pypi-AgE[\\w-]{50,500}")],
  ["a Hugging Face token", token("hf_[A-Za-z0-9]{34}")],
  ["a SendGrid key", token("SG\\.[\\w-]{22}\\.[\\w-]{43}")],
  ["a DigitalOcean token", token("do[opr]_v1_[0-9a-f]{64}")],
  ["a Shopify token", token("shp(?:at|ca|pa|ss)_[0-9a-f]{32}")],
  ["a Docker token", token("dckr_pat_[\\w-]{27,255}")],
  ["a Groq key", token("gsk_[A-Za-z0-9]{52}")],
  ["an Azure storage key", /(?<=AccountKey=)(?!Eby8vdM02xNOcqFl)[A-Za-z0-9+/]{86}==/g],
];

/** Documentation's stand-ins say so, or repeat a few characters. */
function isPlaceholder(kind: string, value: string): boolean {
  return (
    kind !== "a private key" &&
    (/example|placeholder|redacted|your|x{8}/i.test(value) || new Set(value.slice(-16)).size < 4)
  );
}

export function findSecrets(text: string): Secret[] {
  return FORMATS.flatMap(([kind, format]) =>
    [...text.matchAll(format)]
      .filter(([value]) => !isPlaceholder(kind, value))
      .slice(0, 100)
      .map(({ 0: value, index }) => ({
        kind,
        // A key is the same key however it is wrapped, indented or quoted.
        value: kind === "a private key" ? value.replace(/\\[rn]|[^A-Za-z0-9/]/g, "").slice(0, 400) : value,
        line: text.slice(0, index).split("\n").length,
      })),
  );
}

export function withoutSecrets(text: string): string {
  return FORMATS.reduce((clean, [, format]) => clean.replace(format, "[secret]"), text);
}

/** `file` is missing for a secret in the commit's message. */
export function secretFinding(secret: Secret, where: { commit: string; file?: string; atHead: boolean }): Draft {
  const commit = where.commit.slice(0, 10);
  const place = where.file ? "This file" : `The message of commit ${commit}`;
  const message = where.atHead
    ? `${place} holds ${secret.kind}. Take it out of every commit of this change, and revoke it if it is real.`
    : `Commit ${commit} adds ${secret.kind}. A later commit takes it out, but it would still land in the history: rewrite that commit, and revoke it if it is real.`;
  return {
    rule: "secrets",
    severity: "block",
    message,
    ...(where.file ? { file: where.file, line: secret.line } : { subject: commit }),
  };
}
