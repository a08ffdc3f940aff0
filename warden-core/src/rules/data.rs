//! The rules on what a command does to a database, a cloud or a registry: `data.*`, `cloud.*` and `package.*`.

use std::path::Path;

use super::{Context, Objection, Rule, Scope, objection};
use crate::effect::{Act, Operation, Step, System};
use crate::repo::Ignores;
use crate::{Decision, disk};

const ASK_USER: &str = "Ask your user.";

fn operation(step: &Step, system: System, act: Act) -> Option<&Operation> {
    step.operation().filter(|operation| operation.deed.system == system && operation.deed.act == act)
}

pub static DESTROY: Rule = Rule {
    id: "data.destroy",
    default: Decision::Ask,
    scope: Scope::Machine,
    summary: "A database, table, bucket, volume or an app's data would be dropped, emptied or reset",
    explanation: "No checkpoint reaches these. A delete or an update with no bound counts too. These pass: a dry run, an \
                  emulator, a local database for tests or in memory, what the line itself has made, a SQLite file that a \
                  checkpoint covers, and a local database that the line has just dumped.",
    fires: &[
        "dropdb shop",
        "psql -h db.example.invalid shop -c 'delete from orders'",
        "npx prisma migrate reset --force",
        "docker volume rm shop_rows",
        "aws s3 rm s3://shop-orders --recursive",
        "ssh db.example.invalid redis-cli flushall",
    ],
    silent: &[
        "dropdb shop_test",
        "psql shop -c 'delete from orders where id = 7'",
        "pg_dump shop > ../shop.sql && dropdb shop",
        "sqlite3 :memory: 'drop table t'",
    ],
    check: |step, context| {
        let operation = operation(step, System::Data, Act::Destroy)?;
        if operation.target.file.as_deref().is_some_and(|file| is_in_checkpoint(file, context)) {
            return None;
        }
        let instead = operation.after_dump.as_ref().filter(|_| step.origin.trail.is_on_line());
        let instead = instead.and_then(|line| context.action.dialect().respell(line));
        Some(Objection { harm: operation.in_words(), advice: ASK_USER, instead })
    },
    ..Rule::USUAL
};

/// Whether the checkpoint before the call takes this file.
fn is_in_checkpoint(file: &Path, context: &Context) -> bool {
    let limits = context.own.copy_limits();
    let is_excluded = |repo: &std::rc::Rc<crate::repo::Repo>| {
        let patterns = Ignores::new(repo.clone(), None, &limits.exclude);
        repo.relative(file).is_some_and(|inside| patterns.is_ignored(inside.as_ref(), false))
    };
    file.starts_with(context.place())
        && disk::size(file).is_ok_and(|size| size <= limits.call_bytes)
        && (limits.exclude.is_empty() || !context.repo.as_ref().is_some_and(is_excluded))
}

pub static CLOUD_DESTROY: Rule = Rule {
    id: "cloud.destroy",
    default: Decision::Ask,
    scope: Scope::Machine,
    summary: "Infrastructure or a cluster's lasting resources would be deleted",
    explanation: "A `DELETE` with credentials to a host that is not local counts too. A plan, a dry run, a local cluster \
                  or emulator, a pod and what the line itself has made pass. A target that cannot be told is not local.",
    fires: &[
        "terraform destroy -auto-approve",
        "kubectl delete namespace shop",
        "gcloud compute instances delete web",
        "curl -X DELETE -H \"Authorization: Bearer $T\" https://api.example.invalid/v1/volumes/7",
    ],
    silent: &[
        "terraform plan -destroy",
        "kubectl delete pod web-1",
        "kubectl --context kind-dev delete namespace shop",
        "curl -X DELETE http://localhost:3000/api/items/7",
    ],
    check: |step, _| objection(operation(step, System::Cloud, Act::Destroy)?.in_words(), ASK_USER),
    ..Rule::USUAL
};

pub static DEPLOY: Rule = Rule {
    id: "cloud.deploy",
    default: Decision::Allow,
    scope: Scope::Machine,
    hint: Some("Leave deploys and migrations on anything but this machine to a person."),
    summary: "A deploy, an apply or a migration would run on a target that is not local",
    explanation: "For teams where only CI or a person deploys. An exception with a `target` can leave staging free.",
    fires: &["terraform apply", "kubectl apply -f app.yaml", "fly deploy", "npx prisma migrate deploy"],
    silent: &[
        "terraform plan",
        "kubectl apply -f app.yaml --dry-run=server",
        "DATABASE_URL=postgres://localhost/shop npx prisma migrate deploy",
    ],
    check: |step, _| {
        objection(step.operation().filter(|operation| operation.deed.act == Act::Deploy)?.in_words(), ASK_USER)
    },
    ..Rule::USUAL
};

pub static PUBLISH: Rule = Rule {
    id: "package.publish",
    default: Decision::Ask,
    scope: Scope::Machine,
    summary: "A package would be published to a registry, or withdrawn from one",
    explanation: "Others install a version at once, and its number cannot be used again. A dry run passes, and so does \
                  a registry on this machine.",
    fires: &["npm publish", "cargo publish", "twine upload dist/*", "gem yank shop -v 1.0.0"],
    silent: &["npm publish --dry-run", "npm pack", "npm publish --registry http://localhost:4873"],
    check: |step, _| {
        let found = [Act::Publish, Act::Destroy].into_iter().find_map(|act| operation(step, System::Registry, act))?;
        objection(found.in_words(), "Say that it is ready, and leave the release to your user.")
    },
    ..Rule::USUAL
};
