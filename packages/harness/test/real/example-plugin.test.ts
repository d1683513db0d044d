import { describe } from "vitest";
import tiny from "../../../../examples/harness-plugin/harness.mjs";
import { lacksNamespace } from "../../../../testing/agents/mock-model";
import { testConformance } from "./every-cli";

describe.skipIf(lacksNamespace())("the example plugin", () => testConformance(tiny));
