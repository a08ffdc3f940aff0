//! The keys of `policy.yml`. The reader checks a file against these tables, and the JSON Schema is made from them.

pub enum Shape {
    Text,
    /// A list of texts, or just one.
    Texts,
    Count,
    Number,
    Flag,
    Decision,
    Presets,
    Rules,
    Record(&'static [Key]),
    Records(&'static [Key]),
}

/// A name, the shape of its value, and what it means.
pub type Key = (&'static str, Shape, &'static str);

pub const POLICY: &[Key] = &[
    ("mode", Shape::Text, "enforce (the default), or observe, which only logs what this file could allow."),
    ("presets", Shape::Presets, "Bundles of settings. `rules` overrides them."),
    (
        "protected_branches",
        Shape::Texts,
        "Patterns of protected branches, in the place of main, master and the remote's default.",
    ),
    ("rules", Shape::Rules, "A decision for each rule. `allow` turns a rule off."),
    (
        "custom",
        Shape::Records(CUSTOM),
        "Rules of your own. Each has one of command, target, write, read, regex and tool.",
    ),
    ("exceptions", Shape::Records(EXCEPTION), "Paths, branches or targets on which a rule does not fire."),
    ("wrappers", Shape::Records(WRAPPER), "More programs that run the command which follows them."),
    ("tools", Shape::Records(TOOL), "What the tools do that warden does not recognise."),
    ("tickets", Shape::Record(TICKETS), "Settings of the `tickets` preset."),
    ("agent_runs_are_helpers", Shape::Flag, "In a person's file, false lets their own `claude --agent` runs be asked."),
    ("mask_output", Shape::Flag, "In a person's file, false leaves the secrets in a tool's output as they are."),
    ("auto", Shape::Record(AUTO), "In a person's file, auto mode."),
    ("judge", Shape::Record(MODEL), "In a person's file, a model that decides the prompts which the rules cannot."),
    ("composition", Shape::Record(COMPOSITION), "How the judge's answer is weighed."),
    ("local_llm", Shape::Record(MODEL), "In a person's file, a model that writes the message of `warden commit`."),
    ("copies", Shape::Record(COPIES), "In a person's file, the bounds on safety copies."),
    (
        "locked",
        Shape::Texts,
        "In the machine-wide file, the rules that nothing may loosen. Patterns such as push.* count.",
    ),
    ("min_version", Shape::Text, "In the machine-wide file, the oldest warden that may judge calls."),
    ("$schema", Shape::Text, "For editors."),
];
pub const CUSTOM: &[Key] = &[
    ("id", Shape::Text, "Its name in findings and exceptions."),
    ("command", Shape::Texts, "A program, then words that must all be there. They may hold wildcards."),
    ("target", Shape::Texts, "Patterns of a host, database, context, profile or the like. It may go with command."),
    ("write", Shape::Texts, "Patterns of paths that would be written, moved or removed."),
    ("read", Shape::Texts, "Patterns of paths that would be read."),
    ("regex", Shape::Text, "An ECMAScript regular expression, searched for in the raw line."),
    ("tool", Shape::Texts, "Patterns of the agent's tool names."),
    ("decision", Shape::Decision, "deny, unless given."),
    ("reason", Shape::Text, "Why, for the agent to read."),
    ("instead", Shape::Text, "A command to run in its place."),
    ("examples", Shape::Record(EXAMPLES), "Shell lines, or tool names, that `warden policy` checks."),
];
pub const EXAMPLES: &[Key] =
    &[("fires", Shape::Texts, "The rule must fire on each."), ("silent", Shape::Texts, "It must fire on none.")];
pub const EXCEPTION: &[Key] = &[
    ("rule", Shape::Text, "A built-in or custom rule."),
    ("paths", Shape::Texts, "Patterns that must cover every path of the finding."),
    ("branches", Shape::Texts, "Patterns, one of which must match the finding's branch."),
    ("expires", Shape::Text, "Its last day, such as 2027-03-31."),
    ("target", Shape::Texts, "Patterns, one of which must match a name of the finding's target."),
    ("reason", Shape::Text, "Why, for whoever reviews it."),
];
pub const WRAPPER: &[Key] = &[
    ("command", Shape::Text, "The words that start it."),
    ("options", Shape::Texts, "Its options that take a value, such as --profile."),
    ("skip", Shape::Count, "How many operands come before the command that it runs."),
];
pub const TOOL: &[Key] = &[
    ("name", Shape::Texts, "Patterns of the tool's name."),
    ("command", Shape::Text, "The key of its input that holds a shell line, or a list of them."),
    ("argv", Shape::Text, "The key that holds a program and its arguments."),
    ("powershell", Shape::Text, "The key that holds a PowerShell line."),
    ("write", Shape::Text, "The key that holds the path which it writes."),
    ("edit", Shape::Text, "The key that holds the path which it changes."),
    ("delete", Shape::Text, "The key that holds the path which it deletes."),
    ("read", Shape::Text, "The key that holds the path which it shows."),
    ("patch", Shape::Text, "The key that holds a patch."),
    ("fetch", Shape::Text, "The key that holds the address which it fetches."),
    ("content", Shape::Text, "With write, the key that holds the text."),
    ("cwd", Shape::Text, "The key that holds the folder in which it works."),
];
pub const TICKETS: &[Key] = &[
    ("tracked", Shape::Flag, "false lets branches be made, and files be written, with no ticket."),
    ("label", Shape::Text, "The label that validates a ticket. By default, validé."),
    ("base", Shape::Text, "The branch that tickets' branches start from. It is protected too."),
];
pub const AUTO: &[Key] = &[
    ("enabled", Shape::Flag, "Answer the permission prompts that need no person."),
    ("unresolved", Shape::Text, "For the other prompts: human (the default) or reject."),
    ("allow", Shape::Texts, "More commands to approve, each by its first words."),
];
pub const MODEL: &[Key] = &[
    ("base_url", Shape::Text, "An OpenAI-compatible address, such as http://localhost:11434/v1."),
    ("model", Shape::Text, "The model's name."),
    ("api_key_env", Shape::Text, "The variable that holds the key."),
    ("timeout", Shape::Count, "In seconds: 8 by default, and at most 25."),
    ("sees", Shape::Text, "For the judge: undecided (the default) or all."),
];
pub const COMPOSITION: &[Key] = &[
    ("strategy", Shape::Text, "deny-wins (the default), first-available or quorum."),
    ("quorum", Shape::Record(QUORUM), "Settings of that strategy."),
    ("on_all_failed", Shape::Text, "block refuses a call when the judge fails."),
];
pub const QUORUM: &[Key] = &[
    ("count", Shape::Count, "How many must object. By default, 2."),
    ("min_score", Shape::Number, "The least score, from 0 to 1, at which an objection counts."),
];
pub const COPIES: &[Key] = &[
    ("days", Shape::Number, "How long a copy is kept. By default, 14."),
    ("total_mb", Shape::Number, "The room for all copies. By default, 1024."),
    ("call_mb", Shape::Number, "The room for one checkpoint. A call that names more to remove asks. By default, 100."),
    (
        "include",
        Shape::Texts,
        "Paths, as in .gitignore, that are copied even if they are build output or over call_mb.",
    ),
    ("exclude", Shape::Texts, "Paths, as in .gitignore, that are never copied."),
];
