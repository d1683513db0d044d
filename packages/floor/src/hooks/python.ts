/** `python/pawl_hooks.py`, which is on `PYTHONPATH`: what a hook inside Python can do. */
const LIBRARY = `
import json, os, time

HOOKS = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
VARIABLES = ("PATH", "PYTHONPATH", "NODE_OPTIONS")


def is_armed():
    return HOOKS + "/python" in os.environ.get("PYTHONPATH", "").split(":")


class Recording:
    """One run's events. While it lasts the hooks are out of the environment, so a runner that a test starts is not heard."""

    def __init__(self, tool):
        stem = os.path.join(HOOKS, "results", "%s.%d.%d" % (tool, os.getpid(), time.time() * 1e6))
        with open(stem + ".cwd", "w") as file:
            file.write(os.getcwd())
        self.file = open(stem + ".out", "a", buffering=1)
        self.dumps = json.dumps
        self.saved = {name: os.environ[name] for name in VARIABLES if name in os.environ}
        with open(os.path.join(HOOKS, "node-options")) as file:
            options = file.read()
        for name, value in self.saved.items():
            if name == "NODE_OPTIONS":
                kept = value.replace(options, "").strip()
            else:
                kept = ":".join(part for part in value.split(":") if not part.startswith(HOOKS + "/"))
            if kept:
                os.environ[name] = kept
            else:
                del os.environ[name]

    def write(self, **event):
        self.file.write(self.dumps(event) + "\\n")

    def end(self, is_whole=True):
        if is_whole:
            self.write(type="end")
        self.file.close()
        os.environ.update(self.saved)
`;

export const PYTHON_FILES = { "python/pawl_hooks.py": LIBRARY };

/** Each only puts the hooks back on `PYTHONPATH`, after a script such as `PYTHONPATH=src pytest` has replaced it. */
export const PYTHON_SHIMS = Object.fromEntries(
  ["python", "python3", "pytest", "coverage", "uv", "poetry", "pdm", "pipenv", "hatch"].map((name) => [name, ""]),
);
