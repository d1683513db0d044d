import path from "node:path";
import { z } from "zod";

export const glob = z.string().min(1).max(4096);

export const insideRepository = glob.refine(
  (file) => !path.isAbsolute(file) && !path.normalize(file).split("/").includes(".."),
  "must be a path inside the repository",
);
