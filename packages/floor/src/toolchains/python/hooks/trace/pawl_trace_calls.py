# Finds the project's code as it is loaded, and notes which of its functions and lines run.
import os
import sys

FUNCTION_FLAG = 0x1
# Lines are slow to trace before Python 3.12. A function that has had this many counts as having run them all.
MOST_LINE_EVENTS = 5000
SHORTEST_COPY = 40
IMPORTERS = ("<frozen importlib", "/importlib/__init__.py", "/pkgutil.py")
PATCHERS = ("/mock.py", "/monkeypatch.py")
MONITORING = getattr(sys, "monitoring", None)
# Like `id`, but it raises no audit event.
identity = object.__hash__


def codes_in(code):
    yield code
    for constant in code.co_consts:
        if type(constant) is type(code):
            yield from codes_in(constant)


def lines_of(code):
    if hasattr(code, "co_lines"):
        return {line for _, _, line in code.co_lines() if line}
    return {line for _, line in __import__("dis").findlinestarts(code)}


def read(path):
    with open(path, "rb") as file:
        return file.read()


def statement_starts(source):
    """The first line of the statement that each line is in. The first line of `assert (` runs only if it fails."""
    import ast
    import warnings

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        statements = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt)]
    return {line: node.lineno for node in statements for line in range(node.lineno, node.end_lineno + 1)}


class Code:
    """One code object of the project's. Only one in the focus has `starts`."""

    def __init__(self, code, file, starts, text):
        self.code, self.file, self.starts = code, file, starts
        name = code.co_name
        is_made_up = name == "__annotate__" or (name.startswith("<") and name != "<lambda>")
        self.is_function = bool(code.co_flags & FUNCTION_FLAG) and not is_made_up
        self.events_left = MOST_LINE_EVENTS
        if starts is None:
            return
        lines, first = lines_of(code), code.co_firstlineno
        self.lines = list({starts.get(line, line) for line in lines})
        # Python counts a function from its first decorator.
        if name != "<lambda>":
            headers = (at for at in range(first, len(text) + 1) if text[at - 1].split()[:1] in ([b"def"], [b"async"]))
            first = next(headers, first) if self.is_function else first
        self.span = dict(line=first, endLine=max([first, *lines]))


class Calls:
    def __init__(self, tracer):
        self.tracer = tracer
        self.known, self.heard, self.heard_lines = {}, {}, set()
        self.paths = set()
        self.means = self.tool_id = None
        self.listeners = {
            "exec": self.on_exec,
            "code.__new__": self.on_new_code,
            "sys.settrace": self.on_other_tracer,
            "sys.setprofile": self.on_other_profiler,
        }
        self.namesakes = {}
        for file in tracer.files:
            self.namesakes.setdefault(file.rpartition("/")[2], []).append(file)

    def name_of(self, path):
        name = self.tracer.in_checkout(os.path.abspath(path))
        return name if name in self.tracer.files else None

    def on_exec(self, module):
        path = getattr(module, "co_filename", "<")
        if path.startswith("<") or path.rpartition("/")[2] not in self.namesakes:
            return
        file = self.name_of(path) or self.name_of(os.path.realpath(path))
        if not file:
            return self.look_for_copy(path)
        self.start()
        self.paths.add(path)
        self.tracer.add("loaded", file, is_shared=True)
        if not self.is_imported_by_project():
            self.tracer.add("needs", file, is_shared=True)
        source = read(self.tracer.root + file) if file in self.tracer.focus else b""
        starts = statement_starts(source) if file in self.tracer.focus else None
        text = source.splitlines()
        for code in codes_in(module):
            known = self.known[identity(code)] = Code(code, file, starts, text)
            if starts is not None:
                table = self.tracer.code(file, is_shared=True)
                table["missed"] += known.lines
                table["functions"] += [dict(known.span, ran=False)] * known.is_function
            self.listen(known)

    def is_imported_by_project(self):
        """No import statement shows which tests use a module that a library loads by its name."""
        frame = sys._getframe()
        while frame and frame.f_code.co_filename.startswith((os.path.dirname(__file__), "<frozen importlib")):
            frame = frame.f_back
        return bool(frame) and identity(frame.f_code) in self.known

    def watch_imports_by_name(self):
        """`import_module` calls this check first. It returns before the import, so no traceback shows the change."""
        bootstrap = sys.modules["_frozen_importlib"]
        check = bootstrap._sanity_check

        def check_and_note(name, package, level):
            check(name, package, level)
            whole = bootstrap._resolve_name(name, package, level) if level else name
            self.tracer.quietly(self.on_import_by_name, whole)

        bootstrap._sanity_check = check_and_note

    def on_import_by_name(self, name):
        """A library may ask for a module that an import statement loaded first."""
        module = sys.modules.get(name)
        path = vars(module).get("__file__") if type(module) is type(sys) else None
        if path not in self.paths:
            return
        frame = sys._getframe()
        while frame and any(word in frame.f_code.co_filename for word in (os.path.dirname(__file__), *IMPORTERS)):
            frame = frame.f_back
        # The project's own code shows what it imports or patches.
        if not frame or not (identity(frame.f_code) in self.known or frame.f_code.co_filename.endswith(PATCHERS)):
            self.tracer.add("needs", self.name_of(path) or self.name_of(os.path.realpath(path)), is_shared=True)

    def look_for_copy(self, path):
        """An install that is not editable runs copies of the project's files."""
        _, is_installed, tail = path.rpartition("-packages/")
        for file in self.namesakes[path.rpartition("/")[2]]:
            is_placed_alike = ("/" + file).endswith("/" + tail) if is_installed else path.endswith("/" + file)
            if is_placed_alike and os.path.isfile(path):
                own = read(self.tracer.root + file)
                if len(own) >= SHORTEST_COPY and own == read(path):
                    self.tracer.add("gaps", "it ran a copy of the project's code", is_shared=True)

    def on_new_code(self, _bytes, path, *_):
        file = not path.startswith("<") and self.name_of(path)
        if file in self.tracer.focus:
            self.tracer.code(file, is_shared=True)["isPartial"] = True

    def start(self):
        """No sooner than the project's code is loaded, so that other programs are not slowed."""
        if self.means:
            return
        self.watch_imports_by_name()
        free = [number for number in (4, 3) if MONITORING and MONITORING.get_tool(number) is None]
        if free:
            self.means, self.tool_id = "monitoring", free[0]
            MONITORING.use_tool_id(self.tool_id, "pawl")
            MONITORING.register_callback(self.tool_id, MONITORING.events.PY_START, self.on_start)
            MONITORING.register_callback(self.tool_id, MONITORING.events.LINE, self.on_line)
        elif not self.tracer.focus:
            # A trace function can make a suite four times as slow. Tests can be selected by imports alone.
            self.means = "none"
        elif sys.gettrace() is None:
            self.means, self.function = "trace", self.make_trace_function()
            sys.settrace(self.function)
            __import__("threading").settrace(self.function)
        else:
            self.use_profile()

    def listen(self, known):
        if self.means == "monitoring":
            events = MONITORING.events.PY_START | (MONITORING.events.LINE if known.starts is not None else 0)
            # Setting them anew undoes DISABLE for this code alone.
            MONITORING.set_local_events(self.tool_id, known.code, 0)
            MONITORING.set_local_events(self.tool_id, known.code, events)

    def listen_again(self):
        heard = list(self.heard.values())
        self.heard.clear()
        self.heard_lines.clear()
        for known in heard:
            self.listen(known)

    def is_importing(self):
        """What a module calls as it loads bears on the tests that import it, and is no setup for all."""
        frame = sys._getframe()
        while frame:
            if frame.f_code.co_name == "<module>" and identity(frame.f_code) in self.known:
                return frame.f_globals.get("__name__") != "__main__"
            frame = frame.f_back
        return False

    def note_start(self, known):
        self.heard[identity(known.code)] = known
        if known.is_function:
            self.tracer.called.add(known.file)
            if self.tracer.test_files or not self.is_importing():
                self.tracer.add("called", known.file)
        if known.starts is None:
            return
        code = self.tracer.code(known.file)
        code["functions"] += [dict(known.span, ran=True)] * known.is_function
        if self.means == "profile" or known.events_left <= 0:
            code["ran"] += known.lines

    def note_line(self, known, line):
        self.heard[identity(known.code)] = known
        self.tracer.code(known.file)["ran"].append(known.starts.get(line, line))

    def on_start(self, code, _offset):
        self.tracer.quietly(self.note_start, self.known[identity(code)])
        return MONITORING.DISABLE

    def on_line(self, code, line):
        self.tracer.quietly(self.note_line, self.known[identity(code)], line)
        return MONITORING.DISABLE

    def make_trace_function(self):
        find, heard, heard_lines, quietly = self.known.get, self.heard, self.heard_lines, self.tracer.quietly
        paths, namesakes = self.paths, self.namesakes
        # Each read of `f_code` raises an audit event, which costs more than all the rest. So a library's code is known
        # by its globals, which are kept so that no others get their identity.
        libraries = {}

        def follower_of(known):
            def on_line(frame, event, _):
                known.events_left -= 1
                if known.events_left <= 0:
                    frame.f_trace_lines = False
                    quietly(self.note_start, known)
                elif event == "line" and (known.file, frame.f_lineno) not in heard_lines:
                    heard_lines.add((known.file, frame.f_lineno))
                    quietly(self.note_line, known, frame.f_lineno)
                return on_line

            return on_line

        def on_call(frame, event, _):
            if event != "call" or identity(frame.f_globals) in libraries:
                return None
            code = frame.f_code
            key, path = identity(code), code.co_filename
            known = find(key)
            if not known:
                is_library = path not in paths and ("-packages/" in path or path.rpartition("/")[2] not in namesakes)
                if is_library and dict.get(frame.f_globals, "__file__") == path:
                    libraries[identity(frame.f_globals)] = frame.f_globals
                return None
            if key not in heard:
                quietly(self.note_start, known)
            return follower_of(known) if known.starts is not None and known.events_left > 0 else None

        return on_call

    def use_profile(self):
        """Coverage and debuggers need the one trace function. A profile function sees calls, and no lines."""
        import threading

        if sys.getprofile() is not None:
            self.means = "none"
            return self.tracer.add("gaps", "both a tracer and a profiler were at work", is_shared=True)
        self.means, self.function = "profile", self.make_trace_function()
        sys.setprofile(self.function)
        threading.setprofile(self.function)
        frame = sys._getframe()
        while frame:
            if identity(frame.f_code) in self.known:
                self.note_start(self.known[identity(frame.f_code)])
            frame = frame.f_back
        self.listen_again()

    def is_thread_start(self):
        """Whether the audit event is `threading` giving a new thread our own function."""
        return sys._getframe(3).f_back is not None and sys._getframe(4).f_code.co_name == "_bootstrap_inner"

    def on_other_tracer(self):
        if self.means == "trace" and not self.is_thread_start():
            self.use_profile()

    def on_other_profiler(self):
        if self.means == "profile" and not self.is_thread_start():
            self.tracer.add("gaps", "it started a profiler", is_shared=True)

    def check(self):
        """Python drops a trace function that fails, as any does when the stack is full."""
        current = {"trace": sys.gettrace, "profile": sys.getprofile}.get(self.means)
        if current and current() is None:
            self.tracer.add("gaps", "the tracer was turned off while it ran")
            (sys.settrace if self.means == "trace" else sys.setprofile)(self.function)
        if "numba" in sys.modules:
            self.tracer.add("gaps", "Numba may have compiled its functions")
