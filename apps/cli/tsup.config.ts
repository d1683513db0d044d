import { program } from "../../tsup.base";
import { copyGrammars } from "./copy-grammars";

export default { ...program({ pawl: "src/pawl.ts" }), onSuccess: async () => copyGrammars() };
