import type { Verdict } from "@pawl/floor";
import { describeAllowance, recordedFor, withStanding } from "../check/allow";
import { withWarmWorkbench } from "../check/workbench";
import { CONFIG_FILE, loadConfig, parseConfig } from "../config/load";
import type { Config } from "../config/schema";
import { PawlError } from "../errors";
import { decodeText } from "../input/text-file";
import { type Conversation, type ConversationState, withConversation } from "./conversation";
import { foreignChanges, positionOf, withChange } from "./foreign-work";
import { type AgentHookOptions, answerHook, type HookReply } from "./input";
import { guessStart } from "./start";
import { blockReply, giveUpReply, MAX_ROUNDS, passReply } from "./stop-replies";

/** What the agent gives the hook. One that it ends decides nothing and tells no one, so Pawl stops a little sooner. */
export const STOP_TIMEOUT_SECS = 3600;

/** The config as it was when the conversation began, so that the agent cannot write its own. */
async function configOf({ repo, snapshots }: Conversation, state: ConversationState, file?: string): Promise<Config> {
  if (file !== undefined) return (await loadConfig(repo, { file, label: file })).config;
  const [blob] = await snapshots.readBlobs([`${state.base}:${CONFIG_FILE}`]);
  const text = blob ? decodeText(blob, { name: `the config ${CONFIG_FILE}`, maxBytes: 2 ** 20 }) : state.own_config;
  return parseConfig(text ?? "", `${CONFIG_FILE}, as it was when this conversation began,`);
}

async function withForeignWork(
  { repo, snapshots }: Conversation,
  state: ConversationState,
): Promise<ConversationState> {
  const position = await positionOf(repo);
  let { base } = state;
  for (const change of await foreignChanges(repo, state.position, position))
    base = (await withChange(snapshots, base, change)) ?? base;
  // The refs stay as they were when the turn began: a branch made since then is the agent's.
  return {
    ...state,
    base,
    position: base === state.base ? state.position : { ...position, refs: state.position.refs },
  };
}

async function judge(
  conversation: Conversation,
  state: ConversationState,
  tree: string,
  options: AgentHookOptions,
): Promise<{ verdict: Verdict; notes: string[] }> {
  const { repo, snapshots } = conversation;
  const { base, guessed } = state;
  const standing = recordedFor(repo, await repo.currentBranch());
  const allowances = withStanding({ test_changes: [], rules: [] }, standing);
  // As one commit on the base, so that no rule that reads history finds the user's earlier edits in it.
  const head = await snapshots.commit({ tree, parents: [base], message: "Snapshot" });
  const deadline = AbortSignal.timeout((STOP_TIMEOUT_SECS - 60) * 1000);
  const signal = AbortSignal.any([deadline, ...(options.signal ? [options.signal] : [])]);
  const config = await configOf(conversation, state, options.config);
  const verdict = await withWarmWorkbench(repo, config, options, ({ workspace, floor }) => {
    workspace.repo.adopt(snapshots);
    return floor.judge({ base, head, allowances, strict: true, signal });
  }).catch((error: unknown) => {
    throw deadline.aborted ? new PawlError("floor_error", "The checks took about an hour. Run `pawl check`.") : error;
  });
  const guess = `Pawl has no snapshot of this conversation's start and compared with ${guessed}, so earlier edits count too. The next conversation gets one if \`pawl hook install claude\` has been run.`;
  return { verdict, notes: [...standing.map(describeAllowance), ...(guessed ? [guess] : [])] };
}

async function decide(
  conversation: Conversation,
  state: ConversationState,
  options: AgentHookOptions,
): Promise<HookReply> {
  const { snapshots, save } = conversation;
  const now = await snapshots.snapshotWorkingTree();
  const tree = await snapshots.treeOf(now);
  const settle = (passed: boolean, reply: HookReply): HookReply => {
    save({ ...state, rounds: 0, idle_at: now, settled: { tree, passed } });
    return reply;
  };
  if (tree === (await snapshots.treeOf(state.base))) return settle(true, {});
  const isSettled = tree === state.settled?.tree;
  if (isSettled && state.settled?.passed) return settle(true, {});

  // Saved first: if judging fails, this turn's edits must not pass for the user's.
  save({ ...state, idle_at: undefined });
  const { verdict, notes } = await judge(conversation, state, tree, options);
  if (verdict.passed) return settle(true, passReply(verdict, notes));
  if (isSettled || state.rounds >= MAX_ROUNDS) return settle(false, giveUpReply(verdict, notes));
  save({ ...state, idle_at: undefined, rounds: state.rounds + 1 });
  return blockReply(verdict, notes, state.rounds + 1, options.command ?? "pawl");
}

/** Judges what changed since an agent's conversation began, and sends the agent back to work while the floor blocks. */
export function stopHook(options: AgentHookOptions): Promise<HookReply> {
  return answerHook(options, "Pawl could not check this work.", (repo, event) =>
    withConversation(repo, event.session_id, options.signal, async (conversation) => {
      const state = conversation.state ?? (await guessStart(conversation, event));
      return decide(conversation, await withForeignWork(conversation, state), options);
    }),
  );
}
