import { readJson } from "./json";
import { PLAN_LIMITS } from "./limits";
import { type PlanResult, refusal, validatePlan } from "./validate/validate";

/** Reads the text of a plan file. `fileName` is used in messages only. */
export function parsePlan(text: string, fileName: string): PlanResult {
  if (Buffer.byteLength(text) > PLAN_LIMITS.bytes) {
    return refusal(`${fileName} is larger than the limit of ${PLAN_LIMITS.bytes / 2 ** 20} MiB. Split the plan up.`);
  }
  if (text.includes("\0")) return refusal(`${fileName} is not UTF-8 text. Save it as UTF-8.`);
  const content = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  if (content.trim() === "") return refusal(`${fileName} is empty. A plan is JSON, such as {"chunks": [...]}.`);
  const json = readJson(content);
  return json.ok ? validatePlan(json.value) : refusal(`${fileName} is not valid JSON: ${json.fault}.`);
}
