import { PYTHON_FILES, PYTHON_SHIMS } from "../hooks/python";
import type { Tool } from "../hooks/tool";
import { readEvents } from "../reports/events";

// Django and most other front ends go through TextTestRunner too.
const RECORDER = `
import sys, traceback, unittest
import pawl_hooks

RANK = {"passed": 0, "skipped": 1, "failed": 2}
OUTCOMES = {"addSuccess": "passed", "addFailure": "failed", "addError": "failed", "addSkip": "skipped",
            "addExpectedFailure": "skipped", "addUnexpectedSuccess": "failed", "addSubTest": "failed"}


def note(recording, tests, status, test, error):
    detail = "".join(traceback.format_exception(*error))[-1900:] if isinstance(error, tuple) else ""
    module = type(test).__module__
    if not isinstance(test, unittest.TestCase) or module == "unittest.loader":
        # A module that does not import, or a failed setUpClass.
        if status == "failed":
            name = test.id().split("_FailedTest.")[-1].split("(")[-1].rstrip(")")
            parts = [part for part in name.split(".") if not part[:1].isupper()]
            file = getattr(sys.modules.get(".".join(parts)), "__file__", None) or "/".join(parts) + ".py"
            recording.write(type="error", file=file, detail=detail)
        return
    if type(test).__name__ == "_SubTest":
        return
    if id(test) not in tests or RANK[status] > RANK[tests[id(test)][1]["status"]]:
        title = test.id() if module == "doctest" else getattr(test, "_testMethodName", test.id())
        file = None if module == "doctest" else getattr(sys.modules.get(module), "__file__", None)
        tests[id(test)] = test, dict(file=file, suite=[type(test).__name__], title=title, status=status, detail=detail)


def listen(result, name, recording, tests):
    original = getattr(result, name)

    def method(test, *rest):
        error = rest[-1] if rest else None
        if name != "addSubTest" or error is not None:
            note(recording, tests, OUTCOMES[name], test, error)
        return original(test, *rest)

    setattr(result, name, method)


def patch(runner_class):
    original = runner_class.run

    def run(self, suite):
        if not pawl_hooks.is_armed():
            return original(self, suite)
        recording, tests, make_result = pawl_hooks.Recording("unittest"), {}, self._makeResult

        def make_listening_result():
            result = make_result()
            for name in OUTCOMES:
                if hasattr(result, name):
                    listen(result, name, recording, tests)
            return result

        self._makeResult, self.failfast = make_listening_result, False
        result = original(self, suite)
        del self._makeResult
        for _, event in tests.values():
            recording.write(type="test", **event)
        recording.end()
        return result

    runner_class.run = run
`;

const AT_START = `
import sys
from importlib.machinery import PathFinder


class AfterUnittest:
    """Importing unittest up front would slow each Python process, and would tell the code that it is under test."""

    def find_spec(self, name, path=None, target=None):
        spec = PathFinder.find_spec(name, path) if name == "unittest" else None
        if spec and hasattr(spec.loader, "exec_module"):
            load = spec.loader.exec_module

            def load_and_patch(module):
                load(module)
                own = PathFinder.find_spec("pawl_unittest")
                if own and hasattr(module, "TextTestRunner"):
                    __import__("pawl_unittest").patch(module.TextTestRunner)

            spec.loader.exec_module = load_and_patch
        return spec


sys.meta_path.insert(0, AfterUnittest())
`;

export const unittest: Tool = {
  name: "unittest",
  extensions: ["py"],
  shims: PYTHON_SHIMS,
  files: { ...PYTHON_FILES, "python/pawl_unittest.py": RECORDER, "python/pawl_site_unittest.py": AT_START },
  read: readEvents,
};
