//! `az repos`, for Azure DevOps.

use super::api;
use crate::programs::record::prelude::*;

const fn deletes(path: &'static str, resource: &'static str) -> Subcommand {
    Subcommand { path, does: Does::Acts { system: System::Forge, act: Act::Destroy, resource }, ..Subcommand::USUAL }
}

pub static PROGRAMS: &[Program] = &[Program {
    names: &["az"],
    options: &["id= organization|org= p|project= h|help"],
    style: Style::Gnu,
    does: Does::Code(crate::programs::cloud::microsoft::az),
    subcommands: &[
        Subcommand {
            path: "repos pr update|create",
            options: &["status= title= description= auto-complete="],
            does: Does::Code(update),
            ..Subcommand::USUAL
        },
        Subcommand { path: "repos pr set-vote", options: &["vote="], does: Does::Code(vote), ..Subcommand::USUAL },
        deletes("repos delete", "a repository"),
        deletes("repos ref delete", "a ref"),
        deletes("repos policy delete", "a branch's protection"),
    ],
    examples: &[
        Stopped { line: "az sql db delete -g shop -s main -n orders", by: "data.destroy" },
        Left("az extension delete -n x"),
        Left("az repos pr update --id 7 --auto-complete false"),
        Stopped { line: "az repos pr create --auto-complete", by: "forge.merge" },
        Stopped { line: "az repos delete --id 7", by: "forge.destroy" },
        Stopped { line: "az cognitiveservices account delete -g shop -n vision", by: "cloud.destroy" },
        Stopped { line: "az storage blob sync -c site -s dist", by: "data.destroy" },
        Stopped { line: "az redis flush -g shop -n sessions", by: "data.destroy" },
        Left("az storage blob sync -c site -s dist --delete-destination false"),
        Left("az deployment group delete -g shop -n first"),
    ],
    ..Program::USUAL
}];

fn update(call: &mut Call, options: &Options) {
    let is = |name, any: &[&str]| options.value(name).is_some_and(|value| value.to_lowercase().is_any(any));
    let is_automatic = options.has("auto-complete") && !is("auto-complete", &["false", "f", "no", "n", "0"]);
    if is_automatic || is("status", &["completed"]) {
        api::act(call, Act::Merge, "a pull request");
    }
}

fn vote(call: &mut Call, options: &Options) {
    if options.value("vote").is_some_and(|vote| vote.starts_with("approve")) {
        api::act(call, Act::Approve, "a pull request");
    }
}
