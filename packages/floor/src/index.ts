export type { Finding, TestCounts, Verdict } from "./verdict";
