// JavaScript's values to the core's JSON, and back.

import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { types } from "node:util";

import type { AgentEvent, GuardOptions, Path, Request } from "./types.cjs";

export function requestJson(request: Request): string {
  requireObject(request, "a request must be an object, such as { command, cwd }");
  if (typeof request.cwd === "string" || request.cwd instanceof URL) {
    existingFolder(request.cwd);
  }
  return JSON.stringify(renamed(request, snakeCase), exactly);
}

export function policyText(policy: GuardOptions["policy"]): string | undefined {
  if (policy === undefined) return undefined;
  if (typeof policy === "string") return wellFormed(policy, "the policy");
  requireObject(policy, "a policy must be YAML text or an object");
  return JSON.stringify(policy, exactly);
}

export function eventBytes(event: AgentEvent): Uint8Array {
  if (types.isUint8Array(event)) return event;
  if (typeof event === "string") return Buffer.from(wellFormed(event, "the event"));
  requireObject(event, "an event must be text, bytes or an object");
  return Buffer.from(JSON.stringify(event));
}

export function variables(env: NonNullable<GuardOptions["env"]>): Record<string, string> {
  requireObject(env, "`env` must be an object");
  const set = Object.entries(env).filter(([, value]) => value !== undefined);
  return Object.fromEntries(set.map(([name, value]) => [name, String(value)]));
}

/** A mistyped folder would be judged as one with no repository, where nearly anything passes. */
export function existingFolder(folder: Path): string {
  const path = folder instanceof URL ? fileURLToPath(folder) : folder;
  if (!statSync(path).isDirectory()) {
    throw Object.assign(new Error(`ENOTDIR: not a directory, '${path}'`), { code: "ENOTDIR", path });
  }
  return path;
}

export function inCamelCase<T>(json: string): T {
  return renamed(JSON.parse(json), camelCase) as T;
}

export function requireObject(value: unknown, message: string): void {
  if (!isRecord(value)) throw new TypeError(message);
}

/** False for a Map, a RegExp, a Promise and their like, which JSON would write as `{}`. */
function isRecord(value: unknown): boolean {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** Refuses what JSON would silently drop or change. */
function exactly(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  if (original instanceof URL && original.protocol === "file:") return fileURLToPath(original);
  if (typeof value === "string") return wellFormed(value, `\`${key}\``);
  const isScalar = value === undefined || value === null || typeof value === "boolean" || Number.isFinite(value);
  if (isScalar || Array.isArray(value) || isRecord(value)) return value;
  throw new TypeError(`\`${key}\` has no form in JSON`);
}

function wellFormed(text: string, name: string): string {
  if (!text.isWellFormed()) throw new TypeError(`${name} has a lone surrogate`);
  return text;
}

/** Only the outer keys are renamed: those within a tool's `input` are the tool's own. */
function renamed(fields: object, rename: (key: string) => string): object {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [rename(key), value]));
}

function snakeCase(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

function camelCase(key: string): string {
  return key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
}
