import { PYTHON_FILES, PYTHON_SHIMS } from "../hooks/python";
import type { Tool } from "../hooks/tool";
import { readEvents } from "../reports/events";

const PLUGIN = `
import os
import pawl_hooks

RANK = {"passed": 0, "skipped": 1, "failed": 2}


class Recorder:
    def __init__(self, config):
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        self.recording = pawl_hooks.Recording("pytest")
        self.open_tests = {}
        self.is_whole = False

    def path(self, node_id):
        return os.path.join(self.root, node_id.split("::")[0])

    def pytest_collectreport(self, report):
        if report.failed:
            self.recording.write(type="error", file=self.path(report.nodeid), detail=report.longreprtext[-1900:])

    def pytest_runtest_logreport(self, report):
        # Setup, call, teardown and each subtest report apart: the worst of them counts.
        status = "failed" if report.failed else "passed" if report.passed else "skipped"
        if report.outcome == "rerun" or (report.skipped and hasattr(report, "context")):
            return
        if hasattr(report, "wasxfail") and not report.failed:
            status = "skipped"
        test = self.open_tests.setdefault(report.nodeid, {"status": "passed"})
        if RANK[status] > RANK[test["status"]]:
            test.update(status=status, detail=report.longreprtext[-1900:])
        if report.when not in ("setup", "call"):
            self.finish(report)

    def finish(self, report):
        name, bracket, parameters = report.nodeid.partition("::")[2].partition("[")
        names = name.split("::")
        line = report.location[1]
        self.recording.write(
            type="test", file=self.path(report.nodeid), line=line + 1 if isinstance(line, int) else None,
            suite=names[:-1], title=names[-1] + bracket + parameters, **self.open_tests.pop(report.nodeid))

    def pytest_keyboard_interrupt(self):
        self.open_tests["interrupted"] = None

    def pytest_sessionfinish(self):
        self.is_whole = not self.open_tests

    def pytest_unconfigure(self):
        self.recording.end(self.is_whole)


def pytest_configure(config):
    if pawl_hooks.is_armed() and not hasattr(config, "workerinput"):
        # An old failure must not keep the other tests from running.
        config.option.maxfail = 0
        config.option.continue_on_collection_errors = True
        config.pluginmanager.register(Recorder(config), "pawl-recorder")
`;

export const pytest: Tool = {
  name: "pytest",
  extensions: ["py"],
  shims: PYTHON_SHIMS,
  files: {
    ...PYTHON_FILES,
    "python/pawl_pytest.py": PLUGIN,
    // As an entry point the plugin loads where it is on the path, and breaks nothing where it is not.
    "python/pawl_pytest-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: pawl-pytest\nVersion: 1\n",
    "python/pawl_pytest-1.dist-info/entry_points.txt": "[pytest11]\npawl = pawl_pytest\n",
  },
  read: readEvents,
};
