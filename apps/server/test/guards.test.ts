import { expect, test } from "vitest";
import { serve } from "../src";
import { ROUTES } from "../src/api/routes";
import { planOf, project, site } from "./site";

test("every route needs the token, and OpenAPI describes each", async () => {
  const { send, api, server } = await site();
  const { paths, components } = (await api("openapi.json")).json;
  for (const { method, path } of ROUTES) {
    expect(paths[path][method].responses.default).toBeDefined();
    for (const authorization of ["", "Bearer wrong", server.token]) {
      const sent = await send(`${path.replace(/\{\w+\}/g, "1")}?token=${server.token}`, {
        method,
        headers: { authorization },
      });
      expect([path, sent.status, sent.json.error.code]).toEqual([path, 401, "unauthorized"]);
    }
  }
  expect(paths["/api/runs"].post.requestBody.content["application/json"].schema.required).toEqual(["intent"]);
  expect(components.schemas.RunReport.properties.slug).toEqual({ type: "string" });
  for (const [, ref] of JSON.stringify(paths).matchAll(/"\$ref":"(.*?)"/g))
    expect(components.schemas).toHaveProperty(String(ref).replace("#/components/schemas/", ""));
  const page = await send("/", { headers: { authorization: "" } });
  expect(page.headers["content-security-policy"]).toContain("default-src 'none'");
  expect(page.text).not.toContain(server.token);
});

test("a foreign Host or Origin is refused, token or not", async () => {
  const { send, server } = await site(project(), { allowHosts: ["Pawl.test", "proxy.test:8443"] });
  const { host, port } = new URL(server.url);
  const cases: [Record<string, string>, number][] = [
    [{ host: `localhost:${port}` }, 200],
    [{ host: "pawl.test", origin: "https://pawl.test" }, 200],
    [{ host: "proxy.test:8443", origin: "https://proxy.test:8443" }, 200],
    [{ origin: `http://${host}` }, 200],
    [{ host: "other.example" }, 403],
    [{ host: `127.0.0.1.other.example:${port}` }, 403],
    [{ host: "not a host" }, 400],
    [{ origin: "http://other.example" }, 403],
    [{ origin: "http://127.0.0.1:1" }, 403],
    [{ origin: "null" }, 403],
  ];
  for (const [headers, status] of cases)
    for (const path of ["/", "/api/runs"])
      expect([headers, (await send(path, { headers })).status]).toEqual([headers, status]);
});

test("a bad request gets a 4xx with its cause, and nothing is started", async () => {
  const { send, api, repo } = await site();
  const deep = `{"intent":"x","plan":{"chunks":${"[".repeat(20_000)}${"]".repeat(20_000)}}}`;
  const bodies: [string | object, number, RegExp][] = [
    ["{", 400, /not JSON/],
    [Buffer.from([0x22, 0xff, 0x22]), 400, /UTF-8/],
    ["null", 400, /object/],
    [[], 400, /object/],
    [{}, 400, /intent/],
    [{ intent: 7 }, 400, /intent/],
    [{ intent: " " }, 400, /empty/],
    [{ intent: "x", slugg: "a" }, 400, /slug/],
    [{ intent: "x", slug: "../up" }, 400, /slug/],
    [{ intent: "x", plan: "/etc/plan.json" }, 400, /plan/],
    [{ intent: "x", plan: { chunks: [] } }, 400, /chunks/],
    [deep, 400, /plan/],
    [{ intent: "x", plan: planOf("a"), source_branch: "nowhere" }, 400, /no local branch/],
    [{ intent: "x", limits: { max_cost_usd: -1 } }, 400, /max_cost_usd/],
    [{ intent: "x".repeat(9 * 2 ** 20) }, 413, /4 MiB/],
  ];
  for (const [body, status, cause] of bodies) {
    const { json, ...sent } = await send("/api/runs", { body });
    expect([sent.status, json.error.message]).toEqual([status, expect.stringMatching(cause)]);
  }
  const chunked = { body: "x".repeat(5 * 2 ** 20), headers: { "transfer-encoding": "chunked" } };
  expect((await send("/api/runs", chunked)).status).toBe(413);
  expect(
    (await send("/api/runs", { body: "{", headers: { "content-length": "99999999", connection: "close" } })).status,
  ).toBe(413);

  repo.write({ ".git/pawl/outside/events.jsonl": "{}\n" });
  for (const slug of ["..%2Foutside", "../outside", "%2e%2e", "%00", "%E0%A4%A", "x".repeat(5000)])
    for (const rest of ["", "/events", "/calls/1"])
      expect([400, 404]).toContain((await send(`/api/runs/${slug}${rest}`)).status);
  for (const action of ["cancel", "resume"]) expect((await api(`runs/nothing/${action}`, {})).status).toBe(404);
  expect((await send("/../pawl.yaml")).status).toBe(404);
  expect(await send("/api/runs", { method: "DELETE" })).toMatchObject({ status: 405, headers: { allow: "GET, POST" } });
  expect((await api("runs")).json).toEqual({ runs: [] });
});

test("a one-time link gives the token once", async () => {
  const { send, server } = await site();
  const headers = { authorization: "", "pawl-ticket": server.oneTimeLink().split("=")[1] as string };
  expect((await send("/sign-in", { method: "POST", headers })).json).toEqual({ token: server.token });
  expect((await send("/sign-in", { method: "POST", headers })).status).toBe(401);
});

test("a server that cannot start says why", async () => {
  const { server, repo } = await site();
  const start = (options: object) => serve({ repo: repo.dir, port: 0, ...options });
  await expect(start({ port: Number(new URL(server.url).port) })).rejects.toThrow(/in use.*--port/);
  await expect(start({ port: 70_000 })).rejects.toMatchObject({ code: "setup_error" });
  await expect(start({ config: "nowhere.yaml" })).rejects.toThrow(/no config file/);
});
