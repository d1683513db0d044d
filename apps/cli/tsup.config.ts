import { program } from "../../tsup.base";
import { embedUi } from "../server/tsup.plugin";
import { copyGrammars } from "./copy-grammars";

export default {
  ...program({ pawl: "src/pawl.ts" }, [embedUi]),
  onSuccess: async () => copyGrammars(),
};
