import type { Commands, Ecosystem, Project } from "./project";

export const go: Ecosystem = {
  name: "go",
  manifest: /^go\.mod$/,
  skipsNested: true,
  commands: async ({ files }: Project): Promise<Commands> =>
    files.some((file) => file.endsWith(".go")) ? { test: "go test ./...", lint: "go vet ./..." } : {},
};

export const rust: Ecosystem = {
  name: "rust",
  manifest: /^Cargo\.toml$/,
  async commands({ files, read }: Project): Promise<Commands> {
    const all = (await read("Cargo.toml")).includes("[workspace]") ? " --workspace" : "";
    // Clippy is a separate install, so it runs only where the project shows that it uses it.
    const hints = files.filter((file) => /^(Cargo\.toml|Makefile|[jJ]ustfile|\.github\/workflows\/.*)$/.test(file));
    const texts = [...files.filter((file) => !file.includes("/")), ...(await Promise.all(hints.map(read)))];
    const usesClippy = texts.some((text) => text.includes("clippy"));
    return { test: `cargo test${all}`, lint: usesClippy ? `cargo clippy${all} --all-targets` : undefined };
  },
};

export const jvm: Ecosystem = {
  name: "jvm",
  manifest: /^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/,
  async commands({ files }: Project): Promise<Commands> {
    if (files.includes("pom.xml")) return { test: `${files.includes("mvnw") ? "./mvnw" : "mvn"} --batch-mode test` };
    return files.some((file) => jvm.manifest.test(file))
      ? { test: `${files.includes("gradlew") ? "./gradlew" : "gradle"} test --continue` }
      : {};
  },
};
