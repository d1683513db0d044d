import { useEffect, useState } from "preact/hooks";
import { type ApiError, DATA_CHANGED, get } from "./api";

/** Both are set when a later request failed: the data is then the last that came. */
export interface Resource<T> {
  data?: T;
  error?: ApiError;
}

export interface Polling {
  everyMs: number;
  /** Calls `wake` whenever there is news, until `signal` aborts. */
  watch?: (wake: () => void, signal: AbortSignal) => void;
}

const LEAST_PAUSE_MS = 200;

export const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Repeats `load`, one at a time, so that an older answer never replaces a newer one. */
async function poll(load: () => Promise<void>, { everyMs, watch }: Polling, signal: AbortSignal): Promise<void> {
  let wake = (): void => {};
  for (const name of [DATA_CHANGED, "visibilitychange"]) addEventListener(name, () => wake(), { signal });
  watch?.(() => wake(), signal);
  while (!signal.aborted) {
    const news = new Promise<void>((resolve) => {
      wake = resolve;
    });
    await load();
    await pause(LEAST_PAUSE_MS);
    await Promise.race([news, pause(document.hidden ? 10 * everyMs : everyMs)]);
  }
}

/** `key` names the thing, and `version` asks for it again while the old one stays on the page. */
export function useLoaded<T>(
  key: string,
  load: (signal: AbortSignal) => Promise<T>,
  { version, polling }: { version?: unknown; polling?: Polling } = {},
): Resource<T> {
  const [state, setState] = useState<Resource<T> & { key?: string }>({});
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const once = async (): Promise<void> => {
      const result = await load(signal).then(
        (data) => ({ data }),
        (error: ApiError) => ({ error }),
      );
      if (!signal.aborted) setState((old) => ({ key, data: old.key === key ? old.data : undefined, ...result }));
    };
    void (polling ? poll(once, polling, signal) : once());
    return () => controller.abort();
  }, [key, version]);
  return state.key === key ? state : {};
}

export function useResource<T>(path: string, options?: { version?: unknown; polling?: Polling }): Resource<T> {
  return useLoaded(path, (signal) => get<T>(path, signal), options);
}

/** Runs what a button asks for, and keeps whether it is under way and why it failed. */
export function useAction(): { isBusy: boolean; error?: string; act(work: () => Promise<unknown>): Promise<void> } {
  const [state, setState] = useState<{ isBusy: boolean; error?: string }>({ isBusy: false });
  return {
    ...state,
    async act(work) {
      if (state.isBusy) return;
      setState({ isBusy: true });
      const error = await work().then(
        () => undefined,
        (cause: Error) => cause.message,
      );
      setState({ isBusy: false, error });
    },
  };
}

export function useNow(isTicking: boolean): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = isTicking ? setInterval(() => tick(Date.now()), 1000) : undefined;
    return () => clearInterval(timer);
  }, [isTicking]);
  return Date.now();
}
