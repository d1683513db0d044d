import fs from "node:fs";
import { PawlError } from "@pawl/runtime";
import type { ConnectionOptions } from "@temporalio/client";

type Environment = Record<string, string | undefined>;

function fileOf(env: Environment, variable: string): Buffer | undefined {
  const file = env[variable];
  try {
    return file ? fs.readFileSync(file) : undefined;
  } catch (error) {
    // The value is not shown, since it may be the key itself.
    const { code } = error as NodeJS.ErrnoException;
    throw new PawlError("setup_error", `${variable} must be the path of a PEM file that can be read (${code}).`);
  }
}

/** Secrets come from the environment alone, since a config is committed, frozen and sent to workers. */
export function credentialsOf(
  wantsTls: boolean | undefined,
  env: Environment,
): Pick<ConnectionOptions, "tls" | "apiKey"> {
  const apiKey = env.PAWL_TEMPORAL_API_KEY || undefined;
  const serverNameOverride = env.PAWL_TEMPORAL_TLS_SERVER_NAME || undefined;
  const serverRootCACertificate = fileOf(env, "PAWL_TEMPORAL_TLS_CA");
  const crt = fileOf(env, "PAWL_TEMPORAL_TLS_CERT");
  const key = fileOf(env, "PAWL_TEMPORAL_TLS_KEY");
  if (!crt !== !key)
    throw new PawlError("setup_error", "Set both PAWL_TEMPORAL_TLS_CERT and PAWL_TEMPORAL_TLS_KEY, or neither.");
  const usesTls = wantsTls ?? Boolean(apiKey ?? serverNameOverride ?? serverRootCACertificate ?? crt);
  const clientCertPair = crt && key && { crt, key };
  return { apiKey, tls: usesTls && { serverNameOverride, serverRootCACertificate, clientCertPair } };
}
