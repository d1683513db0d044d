import { z } from "zod";
import { jsonSchemaOf, readAnswer } from "../agents/answers";
import { agentOf, consult, metOutage } from "../agents/call";
import { ADJUDICATION_PROMPT_VERSION, adjudicationPrompt } from "../prompts/adjudication";
import type { Effect } from "./effect";

const answerSchema = z.object({
  rulings: z.array(
    z.object({ finding: z.int(), action: z.enum(["fix", "defer", "reject", "ask"]), reason: z.string().trim().min(1) }),
  ),
});

/** A finding that gets no readable ruling falls to the rules, which fix every blocker and major. */
export const adjudication: Effect<"adjudication"> = {
  async perform(start, context) {
    const prompt = adjudicationPrompt(await context.store.request(), start);
    const request = {
      key: `adjudication-${start.effect}`,
      start,
      attempt: 1,
      prompt,
      answerSchema: jsonSchemaOf(answerSchema),
    };
    const result = await consult(start.commit, { ...request, role: "decider" }, context);
    if (metOutage(result)) return { outage: result.failure };
    const read = readAnswer(answerSchema, result);
    const given = "answer" in read ? read.answer.rulings : [];
    const { model, harness } = agentOf(context.config, start);
    return {
      rulings: start.findings.map((_, index) => given.find(({ finding }) => finding === index + 1) ?? null),
      model: model ?? harness,
      prompt_version: ADJUDICATION_PROMPT_VERSION,
    };
  },
};
