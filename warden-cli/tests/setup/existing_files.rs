//! What people have in their settings stays as it is.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::machine::{Machine, SETTINGS};

#[test]
fn every_other_byte_of_the_settings_stays() {
    let machine = Machine::new();
    let other = r#"{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}"#;
    for text in [
        r#"{"model":"a","z":[1,2],"é":1.50}"#.into(),
        "\u{feff}{\r\n\t\"z\": 1, // last\r\n\t\"a\": 2 // why\r\n}\r\n".into(),
        "// mine\n{\n    \"a\": [1,],\n    /* end */\n}".into(),
        "{\n  // nothing yet\n}\n".into(),
        format!("{{\n  \"hooks\": {{\n    \"PreToolUse\": [\n      {other} // lint\n    ]\n  }},\n  \"a\": 1\n}}\n"),
        format!(r#"{{"hooks": {{"Stop": [{other}], "PreToolUse": [{other},]}}}}"#),
    ] {
        machine.write(SETTINGS, &text);
        machine.run(0, "warden init --claude");
        let wired = machine.read(SETTINGS);
        let mut rest = wired.chars();
        assert!(text.chars().all(|old| rest.any(|new| new == old)), "{wired}");
        assert_eq!(wired.matches("\"warden hook\"").count(), 6, "{wired}");
        assert!(!text.contains('\r') || wired.matches('\n').count() == wired.matches("\r\n").count(), "{wired:?}");
        machine.run(0, "warden uninstall");
        assert_eq!(machine.read(SETTINGS), text);
    }
}

#[test]
fn every_other_byte_of_a_toml_file_stays() {
    let machine = Machine::new();
    let (file, other) = ("../home/.kimi-code/config.toml", "[[hooks]]\nevent = \"Stop\"\ncommand = \"lint\" # mine\n");
    for text in
        ["a = 1".into(), "\u{feff}# mine\r\n[a]\r\nb = 'c'\r\n".into(), format!("a = 1\n\n{other}\n[z]\n# end\n")]
    {
        machine.write(file, &text);
        machine.run(0, "warden init --kimi && warden status --kimi");
        let wired = machine.read(file);
        assert!(wired.starts_with(&text) && wired.matches("hook --format kimi").count() == 4, "{wired:?}");
        assert!(!text.contains('\r') || wired.matches('\n').count() == wired.matches("\r\n").count(), "{wired:?}");
        machine.says(0, "warden init --kimi --no-hint && warden uninstall --kimi", "updated");
        assert_eq!(machine.read(file), text);
    }
    machine.write(file, "hooks = []\n");
    machine.run(0, "warden init --kimi && warden status --kimi");
    machine.write(file, "hooks = [{event = 'Stop', command = 'lint'}]\n");
    machine.says(1, "warden init --kimi", "not written as `[[hooks]]` tables");
    machine.write(file, "a = 1\nb = \n");
    machine.says(1, "warden init --kimi", "on line 2");
}

#[test]
fn a_link_stays_a_link_and_a_private_file_private() {
    let machine = Machine::new();
    machine.0.run("mkdir .claude && echo '{}' > ../own.json && chmod 600 ../own.json && ln -s ../../own.json .claude/settings.json");
    for (line, is_wired) in [("warden init", true), ("warden uninstall", false)] {
        machine.run(0, line);
        assert!(machine.0.repo().join(SETTINGS).is_symlink());
        assert_eq!(machine.read("../own.json").contains("warden hook"), is_wired);
        assert_eq!(fs::metadata(machine.0.root.join("own.json")).unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_file_that_is_not_understood_is_left_alone_and_the_others_are_wired() {
    let machine = Machine::new();
    for (text, cause) in [
        ("{\"a\": 1\n\"b\": 2}", "Expected comma on line 1"),
        ("[]", "does not hold a JSON object"),
        (r#"{"hooks": []}"#, "`hooks` is not an object"),
        (r#"{"hooks": {"SessionStart": 1}}"#, "`hooks.SessionStart` is not a list"),
    ] {
        machine.write(SETTINGS, text);
        machine.says(1, "warden init --claude --cursor", cause);
        assert_eq!(machine.read(SETTINGS), text);
        machine.run(0, "warden status --cursor");
        machine.run(1, "warden status --claude");
    }
    machine.0.run("echo '{}' > .claude/settings.json && chmod 444 .claude/settings.json");
    machine.says(1, "warden init --claude", "read-only");
}

#[test]
fn what_someone_changed_is_kept_and_reported() {
    let machine = Machine::new();
    machine.run(0, "warden init --claude --pi --preset protected");
    machine.write(SETTINGS, &machine.read(SETTINGS).replace("\"type\"", "\"timeout\": 5, \"type\""));
    machine.run(0, "echo '// mine' >> .pi/extensions/warden.js; echo '# mine' >> .warden/policy.yml");
    let changed = machine.files();
    for verb in ["init", "uninstall"] {
        assert_eq!(machine.run(0, &format!("warden {verb} --preset protected")).matches(": kept ").count(), 3);
        assert_eq!(machine.files(), changed);
    }
    machine.says(0, "warden status --claude", "has 5 seconds, and a call that takes longer to judge runs");
    machine.says(1, "warden status --pi", "was changed");
    machine.write(SETTINGS, &machine.read(SETTINGS).replace("\"hooks\": [", "\"matcher\": \"Read\", \"hooks\": ["));
    machine.says(1, "warden status --claude", "may not send warden every call");
}
