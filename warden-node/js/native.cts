/** The class in `src/lib.rs`. Requests and results are JSON. */
export interface NativeGuard {
  judge(request: string): string;
  judgeAsync(request: string): Promise<string>;
  admit(request: string): string;
  explain(request: string): string;
  judgeEvent(event: Uint8Array, format?: string): string;
  answer(event: Uint8Array, format?: string): string;
  answerAsync(event: Uint8Array, format?: string): Promise<string>;
  policy(folder: string): string;
}

export const NativeGuard: new (env: Record<string, string>, policy?: string) => NativeGuard =
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- an addon cannot be imported
  require("./warden.node").Guard;
