import type { Repository } from "@pawl/git";
import { z } from "zod";
import type { Config } from "../config/schema";
import { asBadInput, badInput } from "../errors";
import { api, type Project, projectOf } from "./gh";

const ISSUE_URL = /^https?:\/\/([^/\s]+)\/([\w.-]+)\/([\w.-]+)\/issues\/(\d+)\/?(?:[?#]\S*)?$/;
const ISSUE_NUMBER = /^(?:([\w.-]+)\/([\w.-]+))?#(\d+)$/;

const issueSchema = z.object({
  title: z.string(),
  body: z.string().nullish(),
  html_url: z.string(),
  state: z.string(),
  pull_request: z.unknown().optional(),
});

async function locate(text: string, repo: Repository, { land }: Config): Promise<[Project, string] | undefined> {
  const [, host, owner = "", name = "", number] = ISSUE_URL.exec(text) ?? [];
  if (host && number) return [{ host: host.replace(/^www\./, ""), owner, name }, number];
  const short = ISSUE_NUMBER.exec(text);
  if (!short?.[3]) return undefined;
  if (short[1] && short[2])
    return [{ host: process.env.GH_HOST || "github.com", owner: short[1], name: short[2] }, short[3]];
  return [await projectOf(repo.remote(land?.remote ?? "origin")), short[3]];
}

async function readIssue(intent: string, repo: Repository, config: Config): Promise<string> {
  const [project, number] = (await locate(intent.trim(), repo, config)) ?? [];
  if (!project) return intent;
  const { title, body, html_url, state, pull_request } = await api(project, {
    path: `/issues/${number}`,
    reply: issueSchema,
  });
  if (pull_request) throw badInput(`${html_url} is a pull request. Name an issue.`);
  if (state === "closed") throw badInput(`${html_url} is closed. Reopen it, or give its text as the intent.`);
  return [title, body?.replaceAll("\r\n", "\n").trim(), `Issue: ${html_url}`].filter(Boolean).join("\n\n");
}

/** The issue's title and body if the intent is only an issue's address, `OWNER/NAME#N` or `#N`; else the intent. */
export function withIssueText(intent: string, repo: Repository, config: Config): Promise<string> {
  return asBadInput(readIssue(intent, repo, config));
}

/** The address of the issue that an intent came from. */
export function issueOf(intent: string): string | undefined {
  return [...intent.matchAll(/^Issue: (\S+)$/gm)].map(([, url = ""]) => url).findLast((url) => ISSUE_URL.test(url));
}
