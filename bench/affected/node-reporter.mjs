// A reporter for node:test that writes one JSON line for each test.
export default async function* reporter(events) {
  for await (const { type, data } of events) {
    const status = { "test:pass": "passed", "test:fail": "failed" }[type];
    if (!status || data.skip || data.todo || data.details.type === "suite") continue;
    // A file that does not load is reported as a test with its path for a name.
    yield `${JSON.stringify({ file: data.file, name: data.name === data.file ? "" : data.name, status })}\n`;
  }
}
