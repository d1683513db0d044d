import { program } from "../../tsup.base";

export default program({ pawl: "src/pawl.ts" });
