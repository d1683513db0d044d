export type Redactor = (text: string) => string;

const MASK = "[redacted]";

// Not inside a word, unless that word is the end of an escape such as \n, %20 or a colour code.
const TOKEN_START = "(?<!(?<!\\\\|%\\w|\\[[\\d;]{0,16})[\\w-])";
const TOKENS = new RegExp(
  `${TOKEN_START}(?:${[
    "sk-(?:ant|proj|svcacct|admin|or)-[\\w-]{20,}",
    "sk-[A-Za-z0-9]{32,}",
    "[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",
    "gh[pousr]_[A-Za-z0-9]{30,}",
    "github_pat_\\w{30,}",
    "glpat-[\\w-]{20,}",
    "xox[abeprs]-[A-Za-z0-9-]{10,}",
    "(?:AKIA|ASIA)[A-Z0-9]{16}\\b",
    "AIza[\\w-]{35}",
    "ya29\\.[\\w-]{20,}",
    "(?:npm|hf|gsk)_[A-Za-z0-9]{30,}",
    "xai-[A-Za-z0-9]{40,}",
    "pypi-AgE[\\w-]{30,}",
    "eyJ[\\w-]{8,}\\.eyJ[\\w-]{8,}\\.[\\w-]{8,}",
  ].join("|")})`,
  "g",
);
// A key that was cut off before its END line is masked to the end of the text.
const PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----|$)/g;
const URL_PASSWORD = /(:\/\/[^\s:/@"']{0,256}:)[^\s/"']{1,512}@/g;
const AUTHORIZATION = /(\bauthorization["']?\s{0,3}[:=]\s{0,3}["']?(?:bearer|basic|token) )[\w.~+/=-]{8,}/gi;
const ASSIGNMENT = /\b([A-Z][A-Z0-9_]{2,63})=(["']?)([^\s"']{8,})/g;

const SECRET_NAME = /(?:^|_)(?:TOKEN|SECRET|\w*PASSWORD|PASSWD|PASSPHRASE|PASS|CREDENTIALS?|APIKEY|KEY|PAT)S?(?:_|$)/i;
const NAMES_A_PLACE = /_(?:FILE|PATH|DIR|URL|URI|NAME|ID|TYPE|HELPER)$|(?:^|_)GIT_CONFIG_KEY_/i;

/** Masking a word, a number or a path would mangle honest text wherever else it occurs. */
function isSecret(name: string, value: string): boolean {
  if (!SECRET_NAME.test(name) || NAMES_A_PLACE.test(name) || value.length < 8) return false;
  return !/^(?:[A-Z]?[a-z]{1,14}|\d{1,11}|(?:~|\.{0,2})(?:\/[\w.-]+)+|\$.*|\[redacted\].*)$/.test(value);
}

/**
 * Masks provider tokens, private keys, passwords in URLs, the given `secrets`, and the values of those variables in
 * `env` (default: this process's) whose names say that they are secret.
 */
export function createRedactor({
  env = process.env,
  secrets = [],
}: {
  env?: Record<string, string | undefined>;
  secrets?: string[];
} = {}): Redactor {
  const fromEnv = Object.entries(env).flatMap(([name, value]) => (value && isSecret(name, value) ? [value] : []));
  const spellings = [...secrets, ...fromEnv]
    .filter((secret) => secret.trim() !== "")
    .flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      new URLSearchParams({ s: secret }).toString().slice(2),
    ]);
  // Longest first, so that a secret that contains another is masked whole.
  const literals = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  return (text) =>
    literals
      .reduce((rest, secret) => rest.replaceAll(secret, MASK), text)
      .replace(PRIVATE_KEY, MASK)
      .replace(TOKENS, MASK)
      .replace(URL_PASSWORD, `$1${MASK}@`)
      .replace(AUTHORIZATION, `$1${MASK}`)
      .replace(ASSIGNMENT, (whole, name: string, quote: string, value: string) =>
        isSecret(name, value) ? `${name}=${quote}${MASK}` : whole,
      );
}

/** A copy of a JSON value with every string redacted, but for whatever lies under one of `keepKeys`. */
export function redactStrings<T>(value: T, redactor: Redactor, options: { keepKeys?: Iterable<string> } = {}): T {
  const kept = new Set(options.keepKeys);
  const visit = (item: unknown): unknown => {
    if (typeof item === "string") return redactor(item);
    if (Array.isArray(item)) return item.map(visit);
    if (item === null || typeof item !== "object") return item;
    return Object.fromEntries(Object.entries(item).map(([key, inner]) => [key, kept.has(key) ? inner : visit(inner)]));
  };
  return visit(value) as T;
}
