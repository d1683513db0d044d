import { jsonSchemaOf, readAnswer, reviewerAnswer } from "../agents/answers";
import { consult, metOutage } from "../agents/call";
import { reviewerPrompt } from "../prompts/reviewer";
import type { Effect } from "./effect";

export const reviewer: Effect<"reviewer"> = {
  async perform(start, context) {
    const { store, workspace } = context;
    const [intent, plan, diff] = await Promise.all([
      store.intent(),
      store.plan(),
      workspace.repo.diff(start.base, start.commit),
    ]);
    const prompt = reviewerPrompt({ intent, plan, start, diff });
    const request = {
      key: `reviewer-${start.effect}`,
      start,
      attempt: start.attempt,
      prompt,
      answerSchema: jsonSchemaOf(reviewerAnswer),
    };
    const result = await consult(start.commit, { ...request, role: "reviewer" }, context);
    if (metOutage(result)) return { outage: result.failure };
    const read = readAnswer(reviewerAnswer, result);
    return "answer" in read ? { review: read.answer } : { unreadable: read.fault };
  },
};
