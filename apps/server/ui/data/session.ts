// The token. It is kept for this origin alone and never in a cookie, which every port of the host would get.
const KEY = "pawl-token";

export const SESSION_CHANGED = "pawl-session-changed";

let unstored: string | null = null;

export function currentToken(): string | null {
  return recall(KEY) ?? unstored;
}

export function setToken(token: string | null): void {
  unstored = token;
  remember(KEY, token);
  dispatchEvent(new Event(SESSION_CHANGED));
}

export function recall(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function remember(key: string, value: string | null): void {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, value);
  } catch {
    // A browser that blocks storage keeps the value until the page is closed.
  }
}

/** Takes the token from the link that `pawl serve` printed or opened, and out of the address bar. */
export async function signInFromLink(): Promise<void> {
  const [, kind, secret] = /^#(token|ticket)=([\w-]+)$/.exec(location.hash) ?? [];
  if (!secret) return;
  location.replace("#/");
  if (kind === "token") return setToken(secret);
  const response = await fetch("sign-in", { method: "POST", headers: { "pawl-ticket": secret } }).catch(() => null);
  if (response?.ok) setToken(((await response.json()) as { token: string }).token);
}
