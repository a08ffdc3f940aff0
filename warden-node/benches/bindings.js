// Times one judgement through Rust, Node and Python, and through cc-safety-net in this same process.
// They take turns on small batches, so that the machine's load falls on all alike. Lines are judged, never run.
// docs/libraries.md says how to build and start it.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

import { Guard } from "agent-warden";

import { Sandbox, STATES } from "../test/sandbox.js";

const SAMPLES = 3000;
const BATCH = 50;
const ROUNDS = 3 * BATCH;

const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const { values: options } = parseArgs({
  options: {
    corpus: { type: "string", default: inCheckout("warden-cli/benches/lines.jsonl") },
    rust: { type: "string", default: inCheckout("target/release/examples/time_lines") },
    python: { type: "string", default: inCheckout(".venv/bin/python") },
    peer: { type: "string" },
    files: { type: "string", default: "5000" },
  },
});

function sampledLines() {
  const records = readFileSync(options.corpus, "utf8").trim().split("\n");
  const step = Math.max(1, Math.floor(records.length / SAMPLES));
  return Array.from({ length: SAMPLES }, (_, n) => ({ command: JSON.parse(records[(n * step) % records.length]).command }));
}

function inProcess(name, judge) {
  const time = (request) => {
    const start = performance.now();
    judge(request);
    return (performance.now() - start) * 1e3;
  };
  return { name, time: (requests) => requests.map(time) };
}

function inChild(name, program, ...args) {
  const child = spawn(resolve(program), args, { cwd: sandbox.repo, stdio: ["pipe", "pipe", "inherit"] });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  const time = async (requests) => {
    child.stdin.write(`${JSON.stringify(requests)}\n`);
    return JSON.parse((await answers.next()).value);
  };
  return { name, time, stop: () => child.stdin.end() };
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
  runners.push({ ...inProcess("cc-safety-net", checkCommand), isPeer: true });
}

/** Each runner's times. The peer judges only shell lines. */
async function race(requests, batchSize) {
  const entered = runners.filter((runner) => !runner.isPeer || requests[0].command);
  const times = Object.fromEntries(entered.map((runner) => [runner.name, []]));
  for (let round = 0; round < requests.length / batchSize; round++) {
    const batch = requests.slice(round * batchSize, (round + 1) * batchSize);
    for (const turn of entered.keys()) {
      const runner = entered[(turn + round) % entered.length];
      times[runner.name].push(...(await runner.time(batch.map((request) => ({ ...request, cwd: sandbox.repo })))));
    }
  }
  return times;
}

const rounded = (number) => Number(number.toFixed(2));
const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

// A guard remembers origin's default branch only once it has been still for a second, and this one was just pushed.
await setTimeout(1100);
const times = await race(sampledLines(), BATCH);
console.table(
  mapValues(times, (own) => ({
    "median µs": rounded(percentile(own, 50)),
    p90: rounded(percentile(own, 90)),
    p99: rounded(percentile(own, 99)),
    "÷ Rust": rounded(percentile(own, 50) / percentile(times.Rust, 50)),
    "÷ Node": rounded(percentile(own, 50) / percentile(times.Node, 50)),
  })),
);

async function byClass(title) {
  const megabyte = "one line of a text that is forty long ..\\n".repeat(25_000);
  const classes = readFileSync(inCheckout("warden-cli/benches/classes.json"), "utf8").replace("%MEGABYTE%", megabyte);
  const medians = {};
  for (const [name, request] of Object.entries(JSON.parse(classes))) {
    medians[name] = mapValues(await race(Array(ROUNDS).fill(request), BATCH), (own) => Math.round(percentile(own, 50)));
  }
  console.log(`${title}, median µs`);
  console.table(medians);
}

sandbox.run(`FILES=${options.files}\n${STATES.large}`);
await byClass(`${options.files} files`);
sandbox.write("shop", { ".warden/policy.yml": "presets: [protected]\ncustom: [{id: publish, command: npm publish}]" });
sandbox.run("git add .warden && git commit -qm policy .warden && git push -q origin HEAD HEAD:main");
await byClass(`${options.files} files and a reviewed policy`);

runners.forEach((runner) => runner.stop?.());
sandbox.remove();
