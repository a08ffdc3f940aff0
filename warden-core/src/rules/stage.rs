use super::{Rule, objection, some_of};
use crate::Decision;
use crate::effect::Effect;

pub static STRAY: Rule = Rule {
    id: "stage.stray",
    default: Decision::Deny,
    summary: "A blanket add would stage a secret file, a dependency folder, a nested repository or a very large file",
    explanation: "An add is blanket when it takes a folder, a pattern or everything. Very large is over 10 MiB and not in \
                  Git LFS. What is ignored, or is added by its own name, is no stray.",
    fires: &["git add -A", "git add .", "git add .e*"],
    silent: &["git add src", "git add -u", "git add .venv", "echo '.*' >> .gitignore && git add -A"],
    check: |step, _| {
        let Effect::Stage { strays, .. } = &step.effect else { return None };
        let named = strays.iter().map(|stray| format!("{} ({})", stray.path, stray.what));
        (!strays.is_empty()).then(|| {
            objection(format!("stage {}", some_of(named, "strays")), "Add the files by name, or ignore these.")
        })?
    },
};
