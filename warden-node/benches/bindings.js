// Times one judgement through Rust, Node and Python, and through cc-safety-net in this same process.
// They take turns on small batches, so that the machine's load falls on all alike. Lines are judged, never run.
// docs/libraries.md says how to build and start it.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

import { Guard } from "agent-warden";

import { Sandbox } from "../test/sandbox.js";

const SAMPLES = 3000;
const BATCH = 50;

const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const { values: options } = parseArgs({
  options: {
    corpus: { type: "string", default: inCheckout("warden-cli/benches/lines.jsonl") },
    rust: { type: "string", default: inCheckout("target/release/examples/time_lines") },
    python: { type: "string", default: inCheckout(".venv/bin/python") },
    peer: { type: "string" },
  },
});

function sampledLines() {
  const records = readFileSync(options.corpus, "utf8").trim().split("\n");
  const step = Math.max(1, Math.floor(records.length / SAMPLES));
  return Array.from({ length: SAMPLES }, (_, n) => JSON.parse(records[(n * step) % records.length]).command);
}

function inProcess(name, judge) {
  const time = (command) => {
    const start = performance.now();
    judge({ command, cwd: sandbox.repo });
    return (performance.now() - start) * 1e3;
  };
  return { name, times: [], time: (lines) => lines.map(time) };
}

function inChild(name, program, ...args) {
  const child = spawn(resolve(program), args, { cwd: sandbox.repo, stdio: ["pipe", "pipe", "inherit"] });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  const time = async (lines) => {
    child.stdin.write(`${JSON.stringify(lines)}\n`);
    return JSON.parse((await answers.next()).value);
  };
  return { name, times: [], time, stop: () => child.stdin.end() };
}

function percentile(times, percent) {
  return times.toSorted((a, b) => a - b)[Math.floor((times.length * percent) / 100)];
}

const sandbox = new Sandbox({ state: ["feature", "packed"] });
// The peer reads its settings from the home folder, and may log there.
Object.keys(process.env).forEach((name) => delete process.env[name]);
Object.assign(process.env, sandbox.env);

const guard = new Guard();
const rust = inChild("Rust", options.rust);
const node = inProcess("Node", (request) => guard.judge(request));
const runners = [rust, node, inChild("Python", options.python, inCheckout("warden-py/benches/time_lines.py"))];
if (options.peer) {
  const api = createRequire(resolve(options.peer, "package.json")).resolve("cc-safety-net/package.json");
  const { checkCommand } = await import(new URL("dist/api.js", pathToFileURL(api)));
  runners.push(inProcess("cc-safety-net", checkCommand));
}

const lines = sampledLines();
for (let round = 0; round < SAMPLES / BATCH; round++) {
  const batch = lines.slice(round * BATCH, (round + 1) * BATCH);
  for (const turn of runners.keys()) {
    const runner = runners[(turn + round) % runners.length];
    runner.times.push(...(await runner.time(batch)));
  }
}
runners.forEach((runner) => runner.stop?.());
sandbox.remove();

const rounded = (number) => Number(number.toFixed(2));
const row = ({ times }) => ({
  "median µs": rounded(percentile(times, 50)),
  p90: rounded(percentile(times, 90)),
  p99: rounded(percentile(times, 99)),
  "÷ Rust": rounded(percentile(times, 50) / percentile(rust.times, 50)),
  "÷ Node": rounded(percentile(times, 50) / percentile(node.times, 50)),
});
console.table(Object.fromEntries(runners.map((runner) => [runner.name, row(runner)])));
