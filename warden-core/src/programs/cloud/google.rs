//! Google's cloud: `gcloud`, `gsutil`, `bq` and `firebase`.

use super::{kube_context, or_emulator};
use crate::facts::address::ini_value;
use crate::pattern::is_listed;
use crate::programs::data::session::Session;
use crate::programs::data::{Engine, clients};
use crate::programs::record::prelude::*;

/// A command with one of these among its groups removes data.
const DATA: &str = "sql storage spanner firestore bigtable alloydb redis disks snapshots filestore buckets backups";
/// These remove only settings on this machine.
const OWN_SETTINGS: &str = "config auth components emulators help topic";

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["gcloud"],
        options: &[
            "project= configuration= account= zone= region= location= format= filter= i|instance= verbosity= command= \
             impersonate-service-account= billing-project= x|exclude= cache-control= content-type= \
             r|R|recursive delete-unmatched-destination-objects|d dry-run h|help",
        ],
        does: Does::Code(gcloud),
        target: Some((System::Cloud, project)),
        examples: &[
            Stopped { line: "gcloud --project shop beta run services delete web", by: "cloud.destroy" },
            Stopped { line: "gcloud storage rm -r gs://shop", by: "data.destroy" },
            Stopped { line: "gcloud compute ssh db --command 'dropdb shop'", by: "data.destroy" },
            Left("gcloud config configurations delete old"),
            Left("gcloud compute instances describe delete"),
            Stopped { line: "gcloud deploy targets delete live", by: "cloud.destroy" },
            Stopped { line: "gcloud sql backups restore 7 --restore-instance shop", by: "data.destroy" },
            Stopped { line: "gcloud tasks queues purge mail", by: "cloud.destroy" },
            Stopped {
                line: "gcloud storage rsync dist gs://shop --delete-unmatched-destination-objects --exclude map",
                by: "data.destroy",
            },
        ],
        ..Program::USUAL
    },
    Program {
        names: &["gsutil"],
        options: &["o= h= u= i= help"],
        style: Style::Leading,
        does: Does::Code(gsutil),
        examples: &[
            Stopped { line: "gsutil -m rm 'gs://shop/**'", by: "data.destroy" },
            Left("gsutil rsync -dn src gs://shop"),
            Stopped { line: "gsutil del -r gs://shop", by: "data.destroy" },
            Stopped { line: "gsutil rsync -u -d dist gs://shop", by: "data.destroy" },
            Left("gsutil -d rsync dist gs://shop"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["bq"],
        options: &[
            "project_id|project= location= format= dataset_id= source_format= overwrite replace dry_run|dry-run help",
        ],
        target: Some((System::Data, project)),
        subcommands: &[
            Subcommand::operates("rm", Deed::ERASE, "{}"),
            Subcommand::code("truncate|load", |call, options| {
                call.unseen();
                if options.has_any(&["overwrite", "replace"]) {
                    call.operate_on_operand(Deed::loses_data("replace"), "{}", &project(call, options), options);
                }
            }),
            Subcommand::code("query", |call, options| match call.is_dry_run(options) {
                true => call.unseen(),
                false => clients::run(call, Session::on(Engine::MySql, project(call, options)), options.texts(), []),
            }),
        ],
        examples: &[
            Stopped { line: "bq rm -r -f shop", by: "data.destroy" },
            Left("bq query 'select 1'"),
            Stopped { line: "bq load --replace shop.orders a.csv", by: "data.destroy" },
            Left("bq truncate shop.orders"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["firebase", "firebase-tools"],
        options: &["P|project= only= token= account= c|config= database= instance= d|data= \
             r|recursive|all-collections shallow dry-run h|help"],
        target: Some((System::Cloud, firebase)),
        subcommands: &[
            Subcommand::code("firestore:delete", |call, options| {
                call.unseen();
                // With neither option, it deletes one document.
                if options.has_any(&["all-collections", "shallow"]) {
                    call.operate_on_operand(Deed::ERASE, "the data {}", &firebase(call, options), options);
                }
            }),
            Subcommand::operates(
                "database:remove|firestore:bulkdelete|firestore:databases:delete|firestore:backups:delete",
                Deed::ERASE,
                "the data {}",
            ),
            Subcommand::operates(
                "functions:delete|hosting:sites:delete|hosting:disable|ext:uninstall|apphosting:backends:delete",
                Deed::TEAR_DOWN,
                "the service {}",
            ),
            Subcommand::code("database:set", |call, options| {
                call.unseen();
                if options.operand(0).is_some_and(|path| path == "/") {
                    call.operate_on_operand(Deed::loses_data("replace"), "all data", &firebase(call, options), options);
                }
            }),
            Subcommand::operates("deploy", Deed::DEPLOY, ""),
            Subcommand::code("use", |call, options| {
                call.unseen();
                call.world.note("firebase project", options.operand_or(0, ""));
            }),
        ],
        examples: &[
            Stopped { line: "firebase firestore:delete --all-collections", by: "data.destroy" },
            Left("FIRESTORE_EMULATOR_HOST=localhost:8080 firebase firestore:delete -r users"),
            Stopped { line: "firebase firestore:bulkdelete --collection-ids users", by: "data.destroy" },
            Stopped { line: "firebase database:set -d '{}' /", by: "data.destroy" },
            Left("firebase firestore:delete users/ann"),
        ],
        ..Program::USUAL
    },
];

fn project(call: &Call, options: &Options) -> Target {
    let stored = || {
        let folder = call
            .setting("CLOUDSDK_CONFIG")
            .map_or_else(|| call.in_home(".config/gcloud"), |folder| call.resolve(folder));
        let chosen = call.given(options, "configuration").or_else(|| call.setting("CLOUDSDK_ACTIVE_CONFIG_NAME"));
        let active = || Some(call.file_text(&folder.join("active_config"))?.trim().into());
        let name =
            chosen.or_else(|| call.world.noted("gcloud configuration")).or_else(active).unwrap_or("default".into());
        ini_value(&call.file_text(&folder.join("configurations/config_" + &name))?, Some("core"), "project")
    };
    let name = call.given(options, "project").or_else(|| call.setting("CLOUDSDK_CORE_PROJECT"));
    let name = name.or_else(|| call.world.noted("gcloud project")).or_else(stored);
    let service = options.operand_or(0, "").shown().to_uppercase();
    let endpoint = call.setting(&format!("CLOUDSDK_API_ENDPOINT_OVERRIDES_{service}"));
    or_emulator(call, endpoint, Target::called("Google Cloud project", name, "the current Google Cloud project"))
}

fn gcloud(call: &mut Call, options: &Options) {
    const VERBS: &str = "delete destroy bulk-delete delete-instances purge restore restore-backup create deploy \
                         describe list update get-credentials ssh";
    call.unseen();
    let all = super::operands(call, options);
    let words: Vec<_> = all.iter().map(String::as_str).skip_while(|word| is_listed(word, "alpha beta")).collect();
    match words[..] {
        ["config", "set", "project" | "core/project", name] => return call.world.note("gcloud project", name.into()),
        ["config", "configurations", "activate", name] => return call.world.note("gcloud configuration", name.into()),
        ["storage", "rm" | "rsync", ..] => return storage(call, options, all.split_at(all.len() - words.len() + 1).1),
        [group, ..] if !is_listed(group, OWN_SETTINGS) && !call.is_dry_run(options) => {}
        _ => return,
    }
    // The first word is a group, even if it is `deploy`.
    let Some((groups, [verb, names @ ..])) =
        words.iter().skip(1).position(|word| is_listed(word, VERBS)).map(|at| words.split_at(at + 1))
    else {
        return;
    };
    let name = names.first().copied().unwrap_or_default();
    let (resource, target) = (format!("{} {name}", groups.join(" ")).trim().to_owned(), project(call, options));
    match *verb {
        "restore" | "restore-backup" if groups.first() == Some(&"sql") => {
            call.operate(Deed::loses_data("replace"), "the data of a Cloud SQL instance", &target)
        }
        "delete" | "destroy" | "bulk-delete" | "delete-instances" | "purge" => {
            let holds_data = groups.iter().any(|group| is_listed(group, DATA));
            call.operate(
                if holds_data { Deed::ERASE } else { Deed::TEAR_DOWN },
                resource,
                &target.named([name.into()]),
            );
        }
        "create" => call.note_made(&resource, &target),
        "deploy" => call.operate(Deed::DEPLOY, "", &target),
        "get-credentials" => kube_context::switch(call, options, format!("gke_{name}").into(), false),
        "ssh" if let Some(command) = options.value("command") => {
            call.start_script_on(Target { shown: name.into(), ..target }.named([name.into()]), command)
        }
        _ => {}
    }
}

/// A letter means one thing before the verb, and another after it.
fn gsutil(call: &mut Call, options: &Options) {
    call.unseen();
    let (verb, letters) = match options.operand(0).and_then(Value::known) {
        Some("rm" | "del" | "delete" | "remove") => ("rm", ""),
        Some("rb" | "deletebucket" | "removebucket" | "removebuckets" | "rmdir") => ("rb", ""),
        Some("mb" | "makebucket" | "createbucket" | "md" | "mkdir") => ("mb", "b= c= l= p= s= k="),
        Some("rsync") => ("rsync", "a= x= y= j= d n|dry-run"),
        _ => return,
    };
    let own = Options::parse(&options.operands, 1, &[letters, "r|R|recursive"], Style::Exact);
    storage(call, &own, &[vec![verb.into()], super::operands(call, &own)].concat());
}

/// `words` start with the verb. To remove one object is a delete with a bound.
fn storage(call: &mut Call, options: &Options, words: &[String]) {
    let Some((verb, paths)) = words.split_first().filter(|_| !call.is_dry_run(options)) else { return };
    let paths = if verb == "rsync" { paths.split_at(paths.len().saturating_sub(1)).1 } else { paths };
    for path in paths.iter().filter(|path| path.starts_with("gs://") || path.starts_with('…')) {
        let bucket = path.trim_start_matches("gs://").split('/').next().unwrap_or_default();
        let (target, whole) = (project(call, options).named([bucket.into()]), format!("bucket {bucket}"));
        match verb.as_str() {
            _ if call.has_made(&whole, &target) => {}
            "mb" => call.note_made(&whole, &target),
            "rb" => call.operate(Deed::ERASE, whole, &target),
            "rm" if options.has("recursive") || path.contains('*') => call.operate(Deed::EMPTY, path.as_str(), &target),
            "rsync" if options.has("d") => {
                call.operate(Deed::ERASE, format!("what the source lacks from {path}"), &target)
            }
            _ => {}
        }
    }
}

fn firebase(call: &Call, options: &Options) -> Target {
    let aliases = call.nearest_file(call.cwd, &[".firebaserc"]).and_then(|file| call.json(&file));
    let alias = call.given(options, "project").or_else(|| call.world.noted("firebase project"));
    let stored = aliases
        .as_ref()
        .and_then(|file| file.get("projects")?.get(&alias.as_ref().map_or("default".into(), Value::shown))?.text());
    let name = stored.map(Value::from).or(alias.clone());
    let is_for = |start| call.words.iter().any(|word| word.text.starts_with(start));
    let emulator = match name.as_ref() {
        // Such a project exists only in the emulators.
        Some(name) if name.starts_with("demo-") => Some("localhost".into()),
        _ if is_for("firestore:") => call.setting("FIRESTORE_EMULATOR_HOST"),
        _ if is_for("database:") => call.setting("FIREBASE_DATABASE_EMULATOR_HOST"),
        _ => None,
    };
    or_emulator(call, emulator, Target::called("Firebase project", name, "the current Firebase project").named(alias))
}
