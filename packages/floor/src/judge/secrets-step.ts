import type { FileChange, PrivateRepository } from "@pawl/git";
import type { CommitRange } from "../api";
import type { Draft } from "../rules/rule";
import { findSecrets, type Secret, secretFinding } from "../rules/secrets";
import type { Change, Outcome } from "./case";

const BLOBS_PER_READ = 100;
const COMMITS_PER_READ = 100;
const LARGEST_SCAN = 100_000_000;

/** Scans each blob once. */
class Scanner {
  readonly tooLarge = new Set<string>();
  readonly #found = new Map<string, Secret[]>();

  constructor(private readonly repo: PrivateRepository) {}

  async scan(ids: string[]): Promise<void> {
    const fresh = [...new Set(ids)].filter((id) => !this.#found.has(id));
    for (let at = 0; at < fresh.length; at += BLOBS_PER_READ) {
      const batch = fresh.slice(at, at + BLOBS_PER_READ);
      for (const [index, blob] of (await this.repo.readBlobs(batch)).entries()) {
        const id = batch[index] ?? "";
        if (blob && blob.length > LARGEST_SCAN) this.tooLarge.add(id);
        // Dropping zero bytes makes UTF-16 readable too.
        const isWide = blob && (blob[0] === 0xff || blob[0] === 0xfe);
        const text = blob && !this.tooLarge.has(id) ? blob.toString("latin1") : "";
        this.#found.set(id, findSecrets(isWide ? text.replaceAll("\0", "") : text));
      }
    }
  }

  in(id: string | undefined): Secret[] {
    return this.#found.get(id ?? "") ?? [];
  }

  /** The secrets that `changes` add. One that moves from file to file is not new. */
  async added(changes: FileChange[]): Promise<{ file: string; secret: Secret }[]> {
    await this.scan(changes.flatMap(({ after }) => after?.id ?? []));
    const found = changes.flatMap(({ path, after }) => this.in(after?.id).map((secret) => ({ file: path, secret })));
    if (found.length === 0) return [];
    await this.scan(changes.flatMap(({ before }) => before?.id ?? []));
    const old = new Set(changes.flatMap(({ before }) => this.in(before?.id)).map(({ value }) => value));
    return found.filter(({ secret }) => !old.has(secret.value));
  }
}

/** Each commit of a change, with what it changed against each of its parents. */
async function* eachCommit(
  { repo, request }: Pick<Change, "repo" | "request">,
  scanner: Scanner,
): AsyncGenerator<{ id: string; message: string; sides: FileChange[][] }> {
  const commits = await repo.commitsBetween(request.base, request.head);
  const tree = await repo.treeOf(request.head);
  const rangesOf = ({ id, parents }: (typeof commits)[number]): CommitRange[] =>
    (parents.length > 0 ? parents : [request.base]).map((base) => ({ base, head: id }));
  // One that leads from the base to the head's files adds only what the change as a whole does.
  const isWhole = (commit: (typeof commits)[number]): boolean =>
    commit.tree === tree && commit.parents[0] === request.base;
  for (let at = 0; at < commits.length; at += COMMITS_PER_READ) {
    request.signal?.throwIfAborted();
    const batch = commits.slice(at, at + COMMITS_PER_READ);
    const ranges = batch.map((commit) => (isWhole(commit) ? [] : rangesOf(commit)));
    const diffs = await repo.changesOfEach(ranges.flat());
    await scanner.scan(diffs.flat().flatMap(({ after }) => after?.id ?? []));
    for (const [index, commit] of batch.entries()) yield { ...commit, sides: diffs.splice(0, ranges[index]?.length) };
  }
}

export async function secretsStep({ repo, request, changes }: Change): Promise<Outcome> {
  const scanner = new Scanner(repo);
  const atHead = await scanner.added(changes);
  const findings: Draft[] = atHead.map(({ file, secret }) =>
    secretFinding(secret, { commit: request.head, file, atHead: true }),
  );
  const reported = new Set(atHead.map(({ secret }) => secret.value));
  for await (const { id, message, sides } of eachCommit({ repo, request }, scanner)) {
    findings.push(...findSecrets(message).map((secret) => secretFinding(secret, { commit: id, atHead: true })));
    // A merge adds only what none of its parents had.
    const added = [];
    for (const side of sides) added.push(await scanner.added(side));
    const [first = [], ...others] = added;
    const own = first.filter(({ secret }) =>
      others.every((side) => side.some((other) => other.secret.value === secret.value)),
    );
    for (const { file, secret } of own.filter((found) => !reported.has(found.secret.value))) {
      reported.add(secret.value);
      const wasThere = findSecrets((await repo.readFile(request.base, file)) ?? "").some(
        ({ value }) => value === secret.value,
      );
      if (!wasThere) findings.push(secretFinding(secret, { commit: id, file, atHead: false }));
    }
  }
  const unread = changes.filter(({ after }) => scanner.tooLarge.has(after?.id ?? ""));
  return { findings, notChecked: unread.map(({ path }) => `${path} is too large to search for secrets.`) };
}
