//! Azure's resources, through `az`. The record is with the forges, for `az repos`.

use super::{kube_context, or_emulator};
use crate::document::Node;
use crate::pattern::is_listed;
use crate::programs::record::prelude::*;

const OPTIONS: &str = "n|name= g|resource-group= subscription= s|source|server= o|output= query= ids= account-name= \
                       connection-string= blob-endpoint= l|location= delete-destination= dryrun|what-if|dry-run h|help";
/// A command with one of these among its groups removes data.
const DATA: &str = "storage sql postgres mysql mariadb cosmosdb redis disk snapshot backup";
/// These remove settings on this machine, or single records.
const SMALL: &str = "config configure extension cache alias repos boards tag appsettings message entity";

pub fn az(call: &mut Call, _: &Options) {
    call.unseen();
    let options = &Options::parse(&call.words, 1, &[OPTIONS], Style::Exact);
    let words = super::operands(call, options);
    let verbs = "delete delete-batch purge flush sync remove create deploy up set get-credentials list show";
    let Some((groups, [verb, ..])) = words.iter().position(|word| is_listed(word, verbs)).map(|at| words.split_at(at))
    else {
        return;
    };
    let (has, name) = (|list| groups.iter().any(|group| is_listed(group, list)), call.given(options, "name"));
    let resource = format!("{} {}", groups.join(" "), name.clone().unwrap_or_default().shown()).trim().to_owned();
    let target = subscription(call, options).named(name.clone());
    // What `az deployment` deletes is the record of a deployment, and none of its resources.
    let is_small = groups.first().is_some_and(|group| group == "deployment")
        || groups.first().is_some_and(|group| group != "storage") && has(SMALL)
        || groups.last().is_some_and(|group| is_listed(group, "blob file message entity")) && verb == "delete";
    match verb.as_str() {
        _ if call.is_dry_run(options) => {}
        "set" if has("account") => {
            let chosen = call.given(options, "subscription").or(call.given(options, "server")).or(name);
            call.world.note("azure subscription", chosen.unwrap_or_default());
        }
        "get-credentials" => kube_context::switch(call, options, "aks-" + &name.unwrap_or_default(), false),
        "delete" | "delete-batch" | "purge" | "flush" if !is_small => {
            call.operate(if has(DATA) { Deed::ERASE } else { Deed::TEAR_DOWN }, resource, &target)
        }
        // It deletes unless it is told not to.
        "sync" if has("blob") && options.known("delete-destination") != Some("false") => {
            call.operate(Deed::ERASE, "the blobs that the source lacks", &target)
        }
        "remove" if has("storage") && options.has("recursive") => {
            call.operate(Deed::ERASE, "a folder of blobs", &target)
        }
        "deploy" | "up" => call.operate(Deed::DEPLOY, "", &target),
        "create" if has("deployment") => call.operate(Deed::DEPLOY, "", &target),
        "create" => call.note_made(&resource, &target),
        _ => call.operate(Deed::uses(System::Cloud), "", &target),
    }
}

fn subscription(call: &Call, options: &Options) -> Target {
    let stored = || {
        let folder =
            call.setting("AZURE_CONFIG_DIR").map_or_else(|| call.in_home(".azure"), |folder| call.resolve(folder));
        let profile = call.json(&folder.join("azureProfile.json"))?;
        let is_default = |one: &&Node| one.get("isDefault").and_then(Node::text) == Some("true");
        Some(profile.get("subscriptions")?.items().iter().find(is_default)?.get("name")?.text()?.into())
    };
    let name = call.given(options, "subscription").or_else(|| call.world.noted("azure subscription")).or_else(stored);
    let connection =
        call.given(options, "connection-string").or_else(|| call.setting("AZURE_STORAGE_CONNECTION_STRING"));
    let is_azurite = call.has_word(&["storage"])
        && !call.has_word(&["account"])
        && connection
            .is_some_and(|text| text.contains("UseDevelopmentStorage=true") || text.contains("devstoreaccount1"));
    let endpoint = if is_azurite { Some("localhost".into()) } else { call.given(options, "blob-endpoint") };
    let target = Target::called("Azure subscription", name, "the current Azure subscription");
    or_emulator(call, endpoint, target.named(call.given(options, "resource-group")))
}
