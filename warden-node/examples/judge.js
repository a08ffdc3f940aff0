// Judges each argument as a shell line in the current folder.
//
//     node examples/judge.js 'git status' 'npm publish'

import { Guard } from "agent-warden";

const guard = new Guard({ policy: { custom: [{ id: "no-publish", command: "npm publish", decision: "ask" }] } });

for (const command of process.argv.slice(2)) {
  const { decision, findings } = await guard.judgeAsync({ command, cwd: process.cwd() });
  console.log(`${decision}: ${command}`);
  for (const { rule, reason, instead } of findings) {
    console.log(`  ${rule}: ${reason}`);
    if (instead) console.log(`  instead: ${instead}`);
  }
}
