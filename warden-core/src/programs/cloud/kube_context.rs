//! The cluster that kubectl and helm would reach, by the kubeconfig as the line leaves it.

use std::path::PathBuf;

use crate::document::Node;
use crate::facts::address::is_loopback;
use crate::programs::record::prelude::*;
use crate::url;

/// How the contexts start that tools for local clusters make.
const LOCAL_CONTEXTS: [&str; 9] = [
    "kind-",
    "k3d-",
    "minikube",
    "docker-desktop",
    "docker-for-desktop",
    "rancher-desktop",
    "orbstack",
    "colima",
    "microk8s",
];

struct Config {
    /// For each file: under what a switch of context in it is noted, and what it holds.
    files: Vec<(String, Option<Node>)>,
}

impl Config {
    fn of(call: &Call, options: &Options) -> Config {
        let files: Vec<PathBuf> = match call.given(options, "kubeconfig").or_else(|| call.setting("KUBECONFIG")) {
            Some(list) => {
                list.split([':', ';']).filter(|file| !file.is_empty()).map(|file| call.resolve(file)).collect()
            }
            None => vec![call.in_home(".kube/config")],
        };
        let read = |file: &PathBuf| (format!("kube context {}", file.display()), call.yaml(file));
        Config { files: files.iter().take(32).map(read).collect() }
    }

    fn documents(&self) -> impl Iterator<Item = &Node> {
        self.files.iter().filter_map(|(_, document)| document.as_ref())
    }

    /// The `field` of the context or cluster of this name. The first file that has it counts.
    fn entry(&self, kind: &str, name: &Value, field: &str) -> Option<Value> {
        let list = format!("{kind}s");
        let mut entries = self.documents().filter_map(|document| document.get(&list)).flat_map(Node::items);
        let entry = entries.find(|entry| entry.get("name").and_then(Node::text).is_some_and(|own| *name == own))?;
        Some(entry.get(kind)?.get(field)?.text()?.into())
    }

    fn current(&self, call: &Call) -> Option<Value> {
        self.files.iter().find_map(|(key, document)| {
            let stored = || Some(document.as_ref()?.get("current-context")?.text()?.into());
            call.world.noted(key).or_else(stored).filter(|name| !name.is_empty())
        })
    }
}

/// The options are `kubeconfig`, `context`, `cluster`, `server` and `namespace`.
pub fn cluster(call: &Call, options: &Options) -> Target {
    let config = Config::of(call, options);
    let of_helm = |name| call.setting(name).filter(|_| call.program == "helm");
    let context =
        call.given(options, "context").or_else(|| of_helm("HELM_KUBECONTEXT")).or_else(|| config.current(call));
    let of_context = |field| config.entry("context", context.as_ref()?, field);
    let cluster = call.given(options, "cluster").or_else(|| of_context("cluster"));
    let given_server = call.given(options, "server").or_else(|| of_helm("HELM_KUBEAPISERVER"));
    let server = given_server.clone().or_else(|| config.entry("cluster", cluster.as_ref()?, "server"));
    let host = server.as_ref().map(url::host);
    let name = if options.has("cluster") || given_server.is_some() { None } else { context.clone() };
    let has_local_name = name.as_ref().is_some_and(|name| LOCAL_CONTEXTS.iter().any(|start| name.starts_with(start)));
    let is_local = match &host {
        // A tunnel to a real cluster ends on this machine too.
        Some(host) if is_loopback(host) => !context.as_ref().is_some_and(|name| name.contains("prod")),
        Some(host) => {
            has_local_name && host.shown().parse::<std::net::Ipv4Addr>().is_ok_and(|address| address.is_private())
        }
        None => has_local_name,
    };
    let shown = match (&name, &host) {
        (Some(name), Some(host)) => format!("cluster {} at {}", name.shown(), host.shown()),
        (Some(name), None) | (None, Some(name)) => format!("cluster {}", name.shown()),
        (None, None) => "the current cluster".into(),
    };
    let is_here = call.world.host().is_none_or(|around| around.standing != Standing::Remote);
    let namespace =
        call.given(options, "namespace").or_else(|| of_helm("HELM_NAMESPACE")).or_else(|| of_context("namespace"));
    let target = Target::new(if is_local && is_here { Standing::Throwaway } else { Standing::Remote }, shown);
    target.named([name, cluster, host, namespace].into_iter().flatten())
}

/// The command makes `name` the current context. With `must_exist`, it fails if the kubeconfig has no such context.
pub fn switch(call: &mut Call, options: &Options, name: Value, must_exist: bool) {
    let config = Config::of(call, options);
    let has_files = config.documents().next().is_some();
    let is_missing = name.is_known() && has_files && config.entry("context", &name, "cluster").is_none();
    // kubectl writes to the first file that is there.
    let Some((key, _)) = config.files.iter().find(|(_, document)| document.is_some() || !has_files) else { return };
    if must_exist && is_missing && call.world.noted(key).as_ref() != Some(&name) {
        call.outcome.status = crate::programs::Status::Doubtful;
    }
    call.world.note(key, name);
}
