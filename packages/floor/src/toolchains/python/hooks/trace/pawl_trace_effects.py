# Notes what this process reads and starts, and the ways in which it may run the project's code out of sight.
import functools
import genericpath
import os
import stat
import sys

from pawl_hooks import AfterImport
from pawl_trace_calls import identity

MOST_ACCESSES = 50000
# These read files on their own account, whoever's code is below them on the stack.
LOADERS = ("<frozen importlib", "/importlib/_bootstrap", "/linecache.py", "/_pytest/", "/coverage/", "/inspect.py")
# The search for installed packages lists each folder of the path.
LOADERS += ("/importlib/metadata", "/importlib_metadata/")
NOT_THE_PROJECT = ("-packages/", "__pycache__", ".pytest_cache/", "pytest-cache-files-")
RUNS_NO_SCRIPT = set("git cat ls echo cp mv rm mkdir chmod sleep true false uname which ps tar file ldconfig".split())
DATABASE_PORTS = {3306, 5432, 5672, 6379, 9200, 11211, 27017}


class Effects:
    def __init__(self, tracer):
        self.tracer = tracer
        self.may_serve = self.asks_server = False
        self.listeners = {
            "open": self.on_open,
            "os.listdir": functools.partial(self.note, "list"),
            "os.scandir": functools.partial(self.note, "list"),
            "subprocess.Popen": lambda _program, words, _cwd, env: self.on_start(words, env),
            "os.posix_spawn": lambda _program, words, env: self.on_start(words, env),
            "os.exec": lambda _program, words, env: self.on_start(words, env),
            "os.system": lambda command: self.on_start([command], None),
            "os.fork": lambda: self.tracer.add("starts", "python"),
            "socket.bind": self.on_bind,
            "socket.connect": self.on_connect,
        }
        self.getcwd, self.stat = os.getcwd, os.stat
        # `os.stat` raises no audit event, and other modules would notice a replacement.
        for name in ("exists", "isfile", "isdir"):
            self.watch_looks(name, genericpath, os.path)
        if "pathlib" in sys.modules:
            self.watch_looks("stat", sys.modules["pathlib"].Path)
        else:
            AfterImport("pathlib", lambda pathlib: self.watch_looks("stat", pathlib.Path))

    def watch_looks(self, name, *owners):
        original = getattr(owners[0], name)

        @functools.wraps(original)
        def look(*arguments, **options):
            if arguments:
                self.tracer.quietly(self.note, "look", arguments[0])
            return original(*arguments, **options)

        for owner in owners:
            setattr(owner, name, look)

    def on_open(self, path, _mode, flags):
        if flags & os.O_ACCMODE != os.O_WRONLY:
            self.note("read", path)

    def caller(self):
        """The project's file and line that asked, and whether a loader did instead."""
        frame = sys._getframe(2)
        while frame:
            known = self.tracer.calls.known.get(identity(frame.f_code))
            if known:
                return dict(by=known.file, line=frame.f_lineno or 1), False
            if any(loader in frame.f_code.co_filename for loader in LOADERS):
                return {}, True
            frame = frame.f_back
        return {}, False

    def note(self, kind, target):
        target = "." if target is None else target
        # Asking any other object for its path would run the project's code.
        if not isinstance(target, (str, bytes)) and not type(target).__module__.startswith(("pathlib", "posix")):
            return
        path = os.fsdecode(target)
        path = os.path.normpath(path if path.startswith("/") else self.getcwd() + "/" + path)
        name = self.tracer.in_checkout(path)
        if not name or any(word in name + "/" for word in NOT_THE_PROJECT):
            return
        asker, is_loader = self.caller()
        # The search for tests and modules looks at everything.
        if is_loader and (kind != "read" or name in self.tracer.files):
            return
        try:
            is_file = stat.S_ISREG(self.stat(path).st_mode)
            # A build may have made the file, and a look alone does not say that it was there.
            if kind == "look" and asker and is_file and name not in self.tracer.files:
                self.tracer.add("needs", name)
        except (OSError, ValueError):
            kind = "look"
        accesses = self.tracer.member("accesses")
        if len(accesses) >= MOST_ACCESSES:
            return self.tracer.add("gaps", "it read too many files to note them all")
        accesses.setdefault((kind, name, asker.get("by")), dict(asker, kind=kind, path=name))

    def is_for_tests(self):
        """A runner's plugins start workers, and talk to them, before any test runs."""
        return bool(self.tracer.test_files or self.caller()[0])

    def on_start(self, given, env):
        if not self.is_for_tests():
            return
        given = [given] if isinstance(given, (str, bytes, os.PathLike)) else list(given)
        words = " ".join(os.fsdecode(word) for word in given).split() or ["sh"]
        words = words[2:] if words[1:2] == ["-c"] and words[0].endswith("sh") and words[2:] else words
        program = os.path.basename(words[0])
        self.tracer.add("starts", program if program.replace(".", "").replace("-", "_").isidentifier() else "sh")
        if len(given) == 1 or os.fsdecode(given[0]).endswith("sh"):
            if any(sign in word for word in words for sign in ";&|<`*$"):
                self.tracer.add("starts", "sh")
        if program in RUNS_NO_SCRIPT and not any(sign in word for word in words for sign in ";&|"):
            return
        self.may_serve = True
        ignores_hooks = program.startswith("python") and any(
            word[:1] == "-" and word[1:].isalpha() and set(word) & set("IES") for word in words[1:4]
        )
        sets_path = any(word.startswith("PYTHONPATH=") for word in words) or words[:2] == ["env", "-i"]
        is_passed_on = self.tracer.is_passed_on(os.environ if env is None else env)
        if self.tracer.tool and (ignores_hooks or sets_path or program == "docker" or not is_passed_on):
            self.tracer.add("gaps", "it started a program with an environment of its own")

    def on_bind(self, _socket, _address):
        # urllib3 binds a socket when it is imported, to see whether there is IPv6.
        self.may_serve = self.may_serve or "urllib3" not in sys._getframe(3).f_code.co_filename

    def on_connect(self, _socket, address):
        if isinstance(address, tuple) and address[1] not in DATABASE_PORTS and self.is_for_tests():
            self.asks_server = self.asks_server or str(address[0]).startswith(("127.", "::1", "localhost", "0.0.0.0"))

    def check(self):
        # It starts its processes with no audit event.
        if "multiprocessing.popen_spawn_posix" in sys.modules or "multiprocessing.popen_forkserver" in sys.modules:
            self.on_start(["python"], None)
        if self.asks_server and not self.may_serve:
            self.tracer.add("gaps", "it called a server that it did not start")
        self.asks_server = False
