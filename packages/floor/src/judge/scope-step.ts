import { patternMatcher } from "../rules/allowances";
import { scopeRule } from "../rules/scope";
import type { Change, Outcome } from "./case";

export async function scopeStep({ request, config, changes }: Change): Promise<Outcome> {
  if (!request.scope) return { findings: [] };
  const allowed = (request.allowances?.rules ?? [])
    .flatMap((value) => /^scope:(.+)/s.exec(value)?.[1] ?? [])
    .map(patternMatcher);
  const isAllowed = (file: string): boolean => allowed.some((matches) => matches({ file }));
  return { findings: scopeRule({ ...request.scope, changes, alwaysInScope: config.always_in_scope ?? [], isAllowed }) };
}
