// Before a round for a pull request, merges into the feature what others pushed to its branch, and then the source.
import type { Outcome, Push, RunState, Started } from "@pawl/core/internal";
import { mergeRegenerating } from "@pawl/gate";
import type { FileEdit } from "@pawl/git";
import { fenced, paragraphs } from "../prompts/markdown";
import { moveFeature } from "../session/branches";
import type { Effect, EffectContext } from "../session/effect";
import { gatingOf } from "../session/gating";
import { standingToSource } from "../session/source-standing";

const DIFF_CHARACTERS = 30_000;

type Conflict = Outcome<"catch_up">["conflicts"][number];

interface Merged {
  head: string;
  conflicts: Conflict[];
}

interface Merge {
  theirs: string;
  /** What the coders know `theirs` as. */
  name: string;
  parents: string[];
  message: string;
}

/** Each file goes to the last chunk that changed it; one that none did, as after a rename, to the last that has any. */
async function filesByChunk(files: string[], { store, workspace }: EffectContext): Promise<Map<string, string[]>> {
  const chunkOf = new Map<string, string>();
  for (const [id, { merges }] of store.state.chunks)
    for (const { path } of (await workspace.repo.changesOfEach(merges)).flat()) chunkOf.set(path, id);
  const fallback =
    files.flatMap((file) => chunkOf.get(file) ?? []).at(-1) ?? [...store.state.chunks.keys()].at(-1) ?? "";
  const byChunk = new Map<string, string[]>();
  for (const file of files) {
    const chunk = chunkOf.get(file) ?? fallback;
    byChunk.set(chunk, [...(byChunk.get(chunk) ?? []), file]);
  }
  return byChunk;
}

/**
 * A file that conflicts is taken whole from the other side, and a coder then makes the feature's change to it again. So
 * no commit holds conflict markers, and the gate protects the other side's tests as it does any old test.
 */
async function merge(tip: string, { theirs, name, parents, message }: Merge, context: EffectContext): Promise<Merged> {
  const { repo } = context.workspace;
  const commit = (tree: string): Promise<string> => repo.commit({ tree, parents, message, time: context.time });
  const merged = await mergeRegenerating(theirs, tip, gatingOf(context));
  if (merged.clean) return { head: await commit(merged.tree), conflicts: [] };

  const { tree, conflicts: files } = await repo.mergeWithMarkers(theirs, tip);
  const marked = await commit(tree);
  const theirFiles = new Map((await repo.listFiles(theirs)).map((file) => [file.path, file]));
  const edits = new Map(files.map((file): [string, FileEdit] => [file, theirFiles.get(file) ?? null]));
  const head = await commit(await repo.treeOf(await repo.commitWithFiles(marked, edits)));
  const conflicts: Conflict[] = [];
  for (const [chunk, own] of await filesByChunk(files, context)) {
    const text = paragraphs(
      `The feature conflicted with ${name} in ${own.join(", ")}. These files are now exactly as ${name} has them. Make the feature's changes to them again, and keep what ${name} changed. If nothing is left to make again, give up and say why.`,
      `The feature's own version is in commit ${tip}. This is what git's merge would add to the files, with its markers around each conflict:`,
      fenced(await repo.diff(head, marked, { paths: own }), "diff", DIFF_CHARACTERS),
    );
    conflicts.push({ chunk, files: own, text });
  }
  return { head, conflicts };
}

/** The pushes that the branch may be at, unless someone else has moved it. To go back to an earlier one is such a move. */
function latestPushes({ proposal: { pushes, onRemote } }: RunState): Push[] {
  const arrived = pushes.findLastIndex(({ commit }) => commit === onRemote?.commit);
  return pushes.slice(Math.max(arrived, 0));
}

/** The push that `theirs` was built on, or if they rewrote the branch, the one that they rewrote. */
async function pushBeneath(theirs: string, { store, workspace }: EffectContext): Promise<Push> {
  const { proposal, gated, tip } = store.state;
  for (const push of latestPushes(store.state).toReversed())
    if ((await workspace.repo.resolve(push.commit)) && (await workspace.repo.isAncestor(push.commit, theirs)))
      return push;
  const last = gated.at(-1)?.head ?? tip;
  return proposal.onRemote ?? { commit: last, tip: last };
}

/** The feature as a descendant of `theirs`, so that its next push only adds to the branch. */
async function onTopOf(theirs: string, tip: string, context: EffectContext): Promise<Merged> {
  const { store, workspace, time } = context;
  const { repo } = workspace;
  const pushed = await pushBeneath(theirs, context);
  const wasRewound = await repo.isAncestor(theirs, pushed.tip);
  if (!wasRewound && (await repo.isAncestor(theirs, tip))) return { head: tip, conflicts: [] };
  if (pushed.tip === tip || (await repo.isAncestor(tip, theirs))) return { head: theirs, conflicts: [] };
  const name = "the pull request's branch";
  const message = `Merge what was pushed into ${store.state.start.integration_branch}`;
  if (await repo.isAncestor(pushed.tip, theirs))
    return merge(tip, { theirs, name, parents: [tip, theirs], message }, context);
  // After a squash or a rebase the two share no commit of the feature, so only the work since the push is carried over.
  const side = await repo.commit({ tree: await repo.treeOf(theirs), parents: [pushed.tip], message, time });
  return merge(tip, { theirs: side, name, parents: [theirs], message }, context);
}

async function withSource(
  tip: string,
  start: Started<"catch_up">,
  context: EffectContext,
): Promise<Merged | undefined> {
  const { repo } = context.workspace;
  const { source_branch: name, integration_branch } = context.store.state.start;
  const { source, latest } = start;
  const standing = await standingToSource(repo, { tip, known: source, latest });
  // The final gate tells the owner of a source that was rewritten.
  if (standing === "rewritten") return undefined;
  if (standing === "merged") return { head: tip, conflicts: [] };
  const message = `Merge ${name} into ${integration_branch}`;
  return merge(tip, { theirs: latest, name, parents: [tip, latest], message }, context);
}

export const catchUp: Effect<"catch_up"> = {
  async perform(start, context) {
    const { tip, source, theirs } = start;
    const isOthers = theirs && !latestPushes(context.store.state).some(({ commit }) => commit === theirs);
    const pushed = isOthers ? await onTopOf(theirs, tip, context) : undefined;
    const merged = await withSource(pushed?.head ?? tip, start, context);
    const head = merged?.head ?? pushed?.head ?? tip;
    const obstacle = await moveFeature(context, tip, head);
    if (obstacle) return { source, tip, conflicts: [], obstacle };
    return {
      source: merged ? start.latest : source,
      tip: head,
      taken_in: pushed && { base: tip, head: pushed.head },
      conflicts: [...(pushed?.conflicts ?? []), ...(merged?.conflicts ?? [])],
    };
  },
};
