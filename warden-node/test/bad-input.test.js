// Bad input gets a clear error or a `guard.fault`, and the process lives.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";

import { Guard } from "agent-warden";

import { Sandbox } from "./sandbox.js";

const { env, repo: cwd } = Sandbox.for({ after });
const guard = new Guard({ env });
const nested = (depth) => Array.from({ length: depth }).reduce((inner) => ({ inner }), {});

test("a malformed request throws, or rejects, with its cause", async () => {
  const circle = {};
  circle.circle = circle;
  for (const [request, error] of [
    [undefined, /must be an object/],
    ["ls", /must be an object/],
    [{}, { code: "WARDEN_BAD_REQUEST", message: /exactly one of/ }],
    [{ command: "ls", read: "a" }, /exactly one of/],
    [{ comand: "ls" }, /unknown field `comand`/],
    [{ command: 7 }, /command: .*expected a string/],
    [{ command: "ls", cwd: 7 }, /cwd: /],
    [{ command: "ls", helper: "yes" }, /helper: .*expected a boolean/],
    [{ command: "ls", helper: () => true }, /`helper` has no form in JSON/],
    [{ command: "ls \ud800" }, /`command` has a lone surrogate/],
    [{ command: "ls", cwd: join(cwd, "missing") }, { code: "ENOENT", message: /missing/ }],
    [{ command: "ls", cwd: join(cwd, "README.md") }, { code: "ENOTDIR" }],
    [{ tool: "Bash", input: {} }, /no text in `command`/],
    [{ tool: "other", input: circle }, /circular|cyclic/],
    [{ tool: "other", input: nested(500) }, /recursion limit/],
    [{ tool: "other", input: nested(100_000) }, RangeError],
  ]) {
    assert.throws(() => guard.judge(request), error);
    await assert.rejects(guard.judgeAsync(request), error);
  }
});

test("bad options throw", () => {
  for (const [options, error] of [
    ["rules: {}", /must be an object/],
    [{ polcy: "" }, /unknown option `polcy`/],
    [{ env: "HOME=/" }, /`env` must be an object/],
    [{ policy: Promise.resolve("presets: [gated]") }, /YAML text or an object/],
    [{ policy: { rules: new Map([["push.lease", "deny"]]) } }, /`rules` has no form in JSON/],
    [{ policy: 7 }, /YAML text or an object/],
    [{ policy: "rules: {push.forse: deny}" }, { code: "WARDEN_BAD_POLICY", message: /push\.force/ }],
    [{ policy: { custom: [{ id: "x", regex: /x/ }] } }, /`regex` has no form in JSON/],
    [{ policy: "[".repeat(100_000) }, { code: "WARDEN_BAD_POLICY" }],
    [{ policy: "- ".repeat(100_000) }, { code: "WARDEN_BAD_POLICY" }],
  ]) {
    assert.throws(() => new Guard(options), error);
  }
});

test("an event of the wrong type or format throws", () => {
  assert.throws(() => guard.answer(7), /text, bytes or an object/);
  assert.throws(() => guard.answer("\ud800"), /lone surrogate/);
  assert.throws(() => guard.answer({}, "emacs"), { code: "WARDEN_BAD_REQUEST", message: /unknown format/ });
});

test("an unreadable event is a fault", () => {
  const surrogate = { tool_name: "Bash", tool_input: { command: "ls \ud800" }, cwd };
  for (const event of ["", "{", {}, surrogate, Buffer.from([0xff]), new Uint8Array(), Buffer.alloc(40 << 20)]) {
    assert.equal(guard.judgeEvent(event).findings[0].rule, "guard.fault");
  }
});

test("a huge or deep line is a fault", async () => {
  for (const command of ["a".repeat(8 << 20), "$(".repeat(50_000), "( ".repeat(50_000)]) {
    assert.equal(guard.judge({ command, cwd }).findings[0].rule, "guard.fault");
    assert.equal((await guard.judgeAsync({ command, cwd })).findings[0].rule, "guard.fault");
  }
});
