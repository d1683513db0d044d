import { render } from "preact";
import { signInFromLink } from "./data/session";
import { App } from "./shell/app";
import "./styles/index.css";

await signInFromLink();
// A new link pasted into an open tab changes only the fragment.
addEventListener("hashchange", signInFromLink);
render(<App />, document.body);
