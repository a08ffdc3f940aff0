//! Repository states, as scripts. Every edit writes a text of its own, so each content has one origin.

use fastrand::Rng;

/// Each is taken or not, in this order. `E path` gives the file new content.
const HISTORY: &[&str] = &[
    "git switch -qc spike; E src/cache.py; git add -A; git commit -qm spike; git switch -q -",
    "git switch -qc other; E src/cart.py; E notes/ideas.md; E src/draft.py; git add -A; git commit -qm other; git push -qu origin HEAD; git switch -q -",
    "git branch old HEAD~1",
    "git switch -qc feat; E src/export.py; git add -A; git commit -qm export; git push -qu origin HEAD",
    "E src/late.py; git add -A; git commit -qm unpushed",
    "E docs/guide.md; git commit -qam guide",
    "git switch -q --detach; E tagged.md; git add -A; git commit -qm tagged; git tag lone; git switch -q -",
    "E README.md; git stash -q",
    "E stashed.txt; E src/tax.py; git stash -qu",
    "git worktree add -q -b side ../side main",
    "git gc -q",
];
/// At most one of these.
const SITUATIONS: &[&str] = &[
    "git switch -q --detach; E loose.md; git add -A; git commit -qm loose",
    "git switch -qc clash main~2; E config/app.yml; git commit -qam clash; git merge -q main",
    "git switch -qc clash main~2; E config/app.yml; git commit -qam clash; git merge -q main; E config/app.yml",
    "git switch -qc clash main~2; E config/app.yml; git commit -qam clash; git rebase -q main",
    "git switch -qc clash main~2; E config/app.yml; git commit -qam clash; git rebase -q main; E config/app.yml; git add -u",
    "git switch -qc clash main~2; E config/app.yml; git commit -qam clash; git cherry-pick main~1; E config/app.yml",
];
const CHANGES: &[&str] = &[
    "touch -d '1 hour ago' README.md src/*.py",
    "E src/tax.py; git add src/tax.py",
    "E src/new.py; git add src/new.py",
    "E README.md; git add README.md; E README.md",
    "E src/cart.py",
    "E src/cart.py",
    "E config/app.yml",
    "rm docs/guide.md",
    "git mv src/tax.py src/levy.py",
    "git rm -q --cached .env.example; E .env.example",
    "E notes/ideas.md; E notes/deep/more.md",
    "E src/draft.py",
    "E try_1.py; E 'two words.txt'",
    "E planned.py; git add -N planned.py",
    "E .env",
    "E target/app; E node_modules/a/i.js; E src/__pycache__/cart.pyc",
    "[ -d ../side ] && E ../side/src/cart.py",
    "[ -d ../side ] && E ../side/side.txt",
];

pub fn generate(random: &mut Rng) -> String {
    let mut steps: Vec<_> = HISTORY.iter().filter(|_| random.bool()).collect();
    steps.extend(random.choice(SITUATIONS).filter(|_| random.u8(..5) == 0));
    let share = random.u8(1..6);
    steps.extend(CHANGES.iter().filter(|_| random.u8(..10) < share));
    let steps: Vec<_> = steps.into_iter().copied().collect();
    format!("E() {{ mkdir -p \"$(dirname \"$1\")\"; echo \"edit $((++n))\" > \"$1\"; }}; {}", steps.join("; "))
}
