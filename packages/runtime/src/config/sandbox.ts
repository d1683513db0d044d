import { probeSandbox } from "@pawl/process";
import { badInput } from "../errors";
import type { Config } from "./schema";

/** Whether commands will be confined, with a notice if the user might wrongly think so. */
export async function chooseSandbox({ sandbox = "auto" }: Config): Promise<{ isOn: boolean; notice?: string }> {
  if (sandbox === "off") return { isOn: false };
  const probe = await probeSandbox();
  if (probe.available) return { isOn: true };
  if (sandbox === "on")
    throw badInput(`The config says \`sandbox: on\`, and there is no sandbox here. ${probe.reason}`);
  return { isOn: false, notice: `No sandbox, so agents and checks can write wherever you can. ${probe.reason}` };
}
