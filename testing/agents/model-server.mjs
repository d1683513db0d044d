// A mock model on loopback. It runs inside the network namespace, and asks its parent (mock-model.ts) what to say.
import http from "node:http";
import os from "node:os";
import { json } from "node:stream/consumers";
import { anthropic } from "./dialects/anthropic.mjs";
import { google } from "./dialects/google.mjs";
import { chat, responses } from "./dialects/openai.mjs";

if (Object.keys(os.networkInterfaces()).join() !== "lo") throw new Error("the namespace has more than loopback");

const waiting = new Map();
let requests = 0;
process.on("message", ({ id, reply }) => waiting.get(id)(reply));
process.on("disconnect", () => process.exit());

function sendJson(response, status, body, headers) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

async function answer(request, response) {
  const dialect = [anthropic, responses, chat, google].find(({ path }) => path.test(request.url));
  if (!dialect || request.method !== "POST") return sendJson(response, 404, {});
  const body = await json(request);
  const id = `msg_${++requests}`;
  const { authorization, "x-api-key": anthropicKey, "x-goog-api-key": googleKey } = request.headers;
  const credential = anthropicKey ?? googleKey ?? authorization?.replace("Bearer ", "");
  const reply = await new Promise((resolve) => {
    waiting.set(id, resolve);
    process.send({
      id,
      turn: { ...dialect.read(body), credential, model: body.model ?? /models\/([^:]+)/.exec(request.url)?.[1] },
    });
  });
  if (reply.status) {
    return sendJson(response, reply.status, dialect.error(reply.status, reply.message, reply.error), reply.headers);
  }
  const events = dialect.events(reply, { id, body, usage: reply.usage });
  if (dialect.whole && !body.stream && !request.url.includes(":stream")) {
    return sendJson(response, 200, dialect.whole(events));
  }
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events) {
    const data = typeof event === "string" ? event : JSON.stringify(event);
    response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`);
  }
  return response.end();
}

const server = http.createServer((request, response) =>
  answer(request, response).catch((error) => sendJson(response, 400, { error: { message: `mock: ${error.stack}` } })),
);
server.listen(0, "127.0.0.1", () => process.send({ port: server.address().port }));
