// The plugin for opencode. 1.x calls `server`, and 2.x calls `setup`.

import { connect } from "./warden.js";

/**
 * What the two versions share.
 *
 * @param {string} cwd
 * @param {(session: string) => Promise<string | undefined>} parentOf
 * @param {(message: string) => void} warn
 */
function guard(cwd, parentOf, warn) {
  const send = connect("opencode");
  /** @type {Map<string | undefined, Promise<import("./warden.js").Reply>>} */
  const starts = new Map();
  /** @type {Map<unknown, Record<string, string>>} */
  const variables = new Map();
  return {
    /** @param {string | undefined} session */
    async context(session) {
      if (!starts.has(session)) starts.set(session, send({ event: "start", cwd, session_id: session }));
      return (await starts.get(session))?.context;
    },

    /**
     * Throws to block the call.
     *
     * @param {{ tool: string, args: unknown, session_id: string, call_id: string }} call
     * @param {unknown} key What the shell's own hook will know the call by.
     */
    async check(call, key) {
      const helper = (await parentOf(call.session_id)) ? call.session_id : undefined;
      const { decision, message, env } = await send({ event: "tool_call", cwd, agent_id: helper, ...call });
      if (decision !== "allow") throw new Error(message);
      if (message) warn(message);
      if (env) variables.set(key, env);
    },

    /** @param {unknown} key */
    takeVariables(key) {
      const env = variables.get(key);
      variables.delete(key);
      return env;
    },
  };
}

/**
 * @typedef {object} Version1
 * @property {string} directory
 * @property {{
 *   session: { get(query: { path: { id: string } }): Promise<{ data?: { parentID?: string } }> },
 *   tui: { showToast(toast: { body: { message: string, variant: string } }): Promise<unknown> },
 * }} client
 */

/** @param {Version1} opencode */
async function server({ client, directory }) {
  const warden = guard(
    directory,
    async (id) => (await client.session.get({ path: { id } })).data?.parentID,
    (message) => void client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {}),
  );
  return {
    /** @type {(input: { tool: string, sessionID: string, callID: string }, output: { args: unknown }) => Promise<void>} */
    "tool.execute.before": ({ tool, sessionID, callID }, { args }) =>
      warden.check({ tool, args, session_id: sessionID, call_id: callID }, callID),

    /** @type {(input: { callID?: string }, output: { env: object }) => Promise<void>} */
    "shell.env": async ({ callID }, { env }) => void Object.assign(env, warden.takeVariables(callID)),

    /** @type {(input: { sessionID?: string }, output: { system: string[] }) => Promise<void>} */
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const text = await warden.context(sessionID);
      if (text) system.push(text);
    },
  };
}

/**
 * @template Event
 * @typedef {{ hook(name: string, handler: (event: Event) => unknown): Promise<unknown> }} Hooks
 */

/**
 * @typedef {object} Version2
 * @property {{ directory: string }} location
 * @property {Hooks<{ tool: string, input?: { command?: string }, sessionID: string, id: string }>} [tool]
 * @property {Hooks<{ command: string, env: object }>} shell
 * @property {Hooks<{ sessionID: string, system: object[] }> & {
 *   get(query: { sessionID: string }): Promise<{ parentID?: string }>,
 * }} session
 */

/** @param {Version2} opencode */
async function setup(opencode) {
  // 1.x calls this too, with nothing to hook.
  if (!opencode.tool) return;
  const warden = guard(
    opencode.location.directory,
    async (sessionID) => (await opencode.session.get({ sessionID })).parentID,
    console.warn,
  );
  await opencode.tool.hook("execute.before", ({ tool, input, sessionID, id }) =>
    warden.check({ tool, args: input, session_id: sessionID, call_id: id }, input?.command),
  );
  await opencode.shell.hook("create.before", ({ command, env }) => {
    Object.assign(env, warden.takeVariables(command));
  });
  await opencode.session.hook("context", async ({ sessionID, system }) => {
    const text = await warden.context(sessionID);
    if (text) system.push({ type: "text", text });
  });
}

export default { id: "warden", server, setup };
