//! Managed settings lie in a private mount namespace, so that this machine's own are never touched.

use warden_core::wiring::AGENTS;

use crate::machine::Machine;

/// Runs the line as the administrator of a machine whose `/etc` is `../etc`.
#[track_caller]
fn as_root(machine: &Machine, code: i32, line: &str) -> String {
    machine.0.run("mkdir -p ../etc");
    machine.write("../inside", &format!("mount --bind \"$ROOT/etc\" /etc || exit 99\n{line}"));
    machine.run(code, "unshare --map-root-user --mount sh ../inside")
}

#[test]
fn init_wires_everyone_and_uninstall_leaves_what_was_there() {
    let machine = Machine::new();
    let grok =
        "# ours\nallow_managed_hooks_only = true\n\n[[hooks.Stop]]\nhooks = [{ type = 'command', command = 'lint' }]\n";
    machine.write("../etc/grok/requirements.toml", grok);
    machine.write("../etc/claude-code/managed-settings.json", r#"{"allowManagedHooksOnly": true}"#);
    let listing = || machine.0.run("cd ../etc && find . | sort && cat grok/*");
    let before = listing();
    // opencode has a plugin and a list of them.
    let count = AGENTS.iter().filter(|agent| agent.has_managed_settings()).count() + 1;

    as_root(&machine, 0, "umask 077; warden init --managed");
    assert_eq!(machine.0.run("find ../etc -mindepth 1 ! -perm -o+r"), "");
    assert_eq!(as_root(&machine, 0, "warden init --managed").matches("is up to date").count(), count);
    assert!(machine.read("../etc/codex/hooks.json").contains("/bin/warden hook --format codex"));
    // A person's own switch and policy have no say in them.
    machine.write("../home/.claude/settings.json", r#"{"disableAllHooks": true}"#);
    machine.write("../home/.config/warden/policy.yml", "rules: {guard.fault: deny}");
    let status =
        as_root(&machine, 0, "warden status --claude --codex --copilot --cursor --droid --grok --qwen --opencode");
    assert_eq!(status.matches("refuses a force push through /etc/").count(), 8, "{status}");
    for line in ["rm /etc/codex/hooks.json", "rm -r /etc/claude-code", "echo > /etc/grok/requirements.toml"] {
        assert!(as_root(&machine, 3, &format!("warden explain '{line}'")).contains("guard.tamper"), "{line}");
    }
    as_root(&machine, 0, "warden init --codex && warden explain 'rm -r .codex'");

    as_root(&machine, 0, "warden uninstall --managed");
    assert_eq!(listing(), before);
    assert!(as_root(&machine, 1, "warden init --claude; warden status --claude").contains("warden init --managed"));
}

#[test]
fn init_names_what_it_cannot_do_for_everyone() {
    let machine = Machine::new();
    assert!(as_root(&machine, 1, "warden init --managed --pi").contains("Pi has no managed settings"));
    machine.0.run("chmod 700 ../bin");
    assert!(as_root(&machine, 0, "warden init --managed --claude").contains("keep other people from running"));
}
