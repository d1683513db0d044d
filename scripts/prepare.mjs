// npm runs this when it packs the repository or installs it from a git URL.
import fs from "node:fs";
import path from "node:path";
import { buildCli, install, root } from "./pnpm.mjs";

const {
  PAWL_BOOTSTRAPPING,
  npm_config_user_agent = "",
  npm_config_global_prefix = "",
  _PACOTE_NO_PREPARE_,
} = process.env;

/**
 * During `npm install --global git+URL`, npm installs its temporary clone globally, as a link. It would then unpack the
 * real package through that link and delete the clone. An empty folder in the link's place is what it expects.
 */
function undoTemporaryLink() {
  const link = path.join(npm_config_global_prefix, "lib", "node_modules", "pawl");
  if (
    !fs.lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() ||
    fs.realpathSync(link) !== fs.realpathSync(root)
  )
    return;
  fs.unlinkSync(link);
  fs.mkdirSync(link);
}

// `pnpm install` runs `prepare` too.
if (!PAWL_BOOTSTRAPPING && !npm_config_user_agent.startsWith("pnpm")) {
  // npm runs it twice for a git URL, and sets this variable for the first, which only prepares the clone.
  if (_PACOTE_NO_PREPARE_) {
    undoTemporaryLink();
  } else {
    install();
    buildCli();
  }
}
