import { z } from "zod";
import { ledgerSchema } from "./ledger";
import { addBatchRequest, runBatchesRequest } from "./requests";
import { type Route, route } from "./route";

export const BATCH_ROUTES: Route[] = [
  route({
    method: "get",
    path: "/api/batches",
    id: "listBatches",
    summary: "The ledger: its batches in the order added, and their follow-ups.",
    response: ledgerSchema,
    handle: ({ pilot }) => pilot.listBatches(),
  }),
  route({
    method: "post",
    path: "/api/batches",
    id: "addBatch",
    summary: "Add a batch to the ledger.",
    body: addBatchRequest,
    response: z.object({ added: z.array(z.string()) }),
    handle: ({ pilot, body }) => pilot.addBatch(body),
  }),
  route({
    method: "post",
    path: "/api/batches/run",
    id: "runBatches",
    summary: "Run the named batches, all that can go on, or else the next one. The answer comes once one has begun.",
    body: runBatchesRequest,
    status: 202,
    response: z.object({ slug: z.string().describe("The first batch that began.") }),
    handle: async ({ pilot, body }) => ({ slug: await pilot.runBatches(body) }),
  }),
];
