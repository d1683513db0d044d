import library from "../../tsup.base";
import { embedUi } from "./tsup.plugin";

export default { ...library, esbuildPlugins: [embedUi] };
