//! `kubectl`, and the tools that make a local cluster or switch between clusters.

use super::kube_context::{self, cluster};
use crate::document::{self, Node};
use crate::pattern::is_listed;
use crate::programs::record::prelude::*;

const GLOBAL: &str = "kubeconfig= context= cluster= s|server= n|namespace= user= token= as= as-group= request-timeout= \
                      v= cache-dir= certificate-authority= client-certificate= client-key= tls-server-name= username= \
                      password= as-uid= kuberc= dry-run=? h|help";
const OBJECTS: &str = "f|filename= k|kustomize= l|selector= field-selector= o|output= grace-period= timeout= cascade=? \
                       wait=? all A|all-namespaces prune force R|recursive image= from-literal= from-file= raw= \
                       field-manager= template= subresource= prune-allowlist=";
/// What a controller brings back, or what was never meant to last.
const PASSING: &str = "po pod rs replicaset job ev event lease ep endpoint endpointslice controllerrevision csr \
                       certificatesigningrequest";
const VOLUMES: &str = "pvc pv persistentvolumeclaim persistentvolume volumesnapshot";

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["kubectl", "oc", "kubecolor"],
        options: &[GLOBAL],
        target: Some((System::Cloud, cluster)),
        subcommands: &[
            Subcommand { options: &[OBJECTS], ..Subcommand::code("delete", delete) },
            Subcommand { options: &[OBJECTS], ..Subcommand::code("create", create) },
            Subcommand { options: &[OBJECTS], ..Subcommand::code("apply|replace", apply) },
            Subcommand::operates("patch|scale|set|edit|expose|drain", Deed::DEPLOY, ""),
            Subcommand::operates("rollout restart|undo", Deed::DEPLOY, ""),
            Subcommand { options: &[OBJECTS], ..Subcommand::code("run", run) },
            Subcommand { options: &[OBJECTS], ..Subcommand::code("get", get) },
            Subcommand {
                options: &["c|container= f|filename= pod-running-timeout="],
                ..Subcommand::code("exec|rsh", exec)
            },
            Subcommand::code("config use-context|use", switch),
            Subcommand::code("config set current-context", switch),
            Subcommand::code("ctx", switch),
        ],
        examples: &[
            Stopped { line: "kubectl -n shop delete deploy/web", by: "cloud.destroy" },
            Stopped { line: "kubectl delete pods,pvc -l app=db", by: "data.destroy" },
            Stopped { line: "kubectl exec -it db-0 -- psql shop_test -c 'drop table t'", by: "data.destroy" },
            Left("kubectl delete po -l app=web --force"),
            Left("kubectl create ns try && kubectl delete namespace try"),
            Left("echo 'kind: Job' | kubectl delete -f -"),
            Left("kubectl delete --tls-server-name api pod web-1"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["microk8s", "k3s"],
        subcommands: &[Subcommand { path: "kubectl", does: Does::Code(with_own_config), ..Subcommand::USUAL }],
        examples: &[
            Stopped { line: "ssh node k3s kubectl delete ns shop", by: "cloud.destroy" },
            Left("k3s kubectl delete ns shop"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["kubectx"],
        does: Does::Code(switch),
        examples: &[Left("kubectx minikube && kubectl delete ns shop")],
        ..Program::USUAL
    },
    Program {
        names: &["kind", "k3d", "minikube"],
        options: &["n|name= kubeconfig= config= image= p|profile= keep-context kubeconfig-switch-context"],
        subcommands: &[
            Subcommand::code("create cluster", |call, options| {
                start(call, options, "kind-" + options.value("name").unwrap_or(&"kind".into()))
            }),
            Subcommand::code("cluster create", |call, options| {
                start(call, options, "k3d-" + &options.operand_or(0, "k3s-default"))
            }),
            Subcommand::code("start", |call, options| start(call, options, "minikube".into())),
        ],
        examples: &[
            Left("kind create cluster && kubectl delete ns shop"),
            Stopped { line: "minikube start --keep-context && kubectl delete ns shop", by: "cloud.destroy" },
            Stopped {
                line: "k3d cluster create --kubeconfig-switch-context=false && kubectl delete ns shop",
                by: "cloud.destroy",
            },
        ],
        ..Program::USUAL
    },
];

fn switch(call: &mut Call, options: &Options) {
    call.unseen();
    if let Some(name) = options.operand(0) {
        kube_context::switch(call, options, call.world.revealed(name), true);
    }
}

/// The kubectl inside a small distribution reaches the cluster of its own machine.
fn with_own_config(call: &mut Call, _: &Options) {
    let own = ["kubectl", "--server", "https://127.0.0.1"].map(Arg::from);
    call.start_command(own.into_iter().chain(call.words_from(2).to_vec()).collect());
}

/// With `-o name` it prints each object's kind, which a later `delete` goes by.
fn get(call: &mut Call, options: &Options) {
    call.unseen();
    let kind = options.operand(0).filter(|kind| !kind.contains(",") && !kind.contains("/") && **kind != "all");
    if let Some(kind) = kind.filter(|_| options.known("output") == Some("name")) {
        call.print(kind.clone() + "/" + &Value::unknown() + "\n");
    }
}

fn run(call: &mut Call, options: &Options) {
    if options.separator.is_some() && !call.is_dry_run(options) {
        exec(call, options);
    }
    call.lose_sight();
    call.operate_on_operand(Deed::DEPLOY, "", &cluster(call, options), options);
}

fn start(call: &mut Call, options: &Options, context: Value) {
    call.unseen();
    if !options.has("keep-context") && !options.is_off("kubeconfig-switch-context") {
        kube_context::switch(call, options, context, false);
    }
}

/// A kind in lower case and in the singular, with no API group.
fn singular(kind: &str) -> String {
    let kind = kind.split('.').next().unwrap_or_default().to_lowercase();
    let short = [
        ("ns", "namespace"),
        ("deploy", "deployment"),
        ("svc", "service"),
        ("cm", "configmap"),
        ("sts", "statefulset"),
    ];
    match short.iter().find(|(short, _)| *short == kind) {
        Some((_, long)) => (*long).into(),
        None if kind.len() <= 3 || kind.ends_with("ss") => kind,
        None => kind.strip_suffix("sses").map_or_else(|| kind.trim_end_matches('s').into(), |stem| format!("{stem}ss")),
    }
}

/// Each object that the command names, as its kind and its name. The name is empty for all that a selector finds.
fn objects(call: &mut Call, options: &Options) -> Vec<(String, String)> {
    let words = super::operands(call, options);
    let mut found = Vec::new();
    match words.split_first() {
        Some((kinds, names)) if !kinds.contains('/') => {
            let names = if names.is_empty() { &[String::new()] } else { names };
            for kind in kinds.split(',').take(32) {
                found.extend(names.iter().map(|name| (singular(kind), name.clone())));
            }
        }
        _ => found.extend(
            words.iter().filter_map(|word| word.split_once('/')).map(|(kind, name)| (singular(kind), name.into())),
        ),
    }
    for file in options.values("filename") {
        let text = if file == "-" { call.input(&[]) } else { call.world.text(&call.resolve(file)) };
        let listed = call.world.with_files_read(&text).known().map(in_manifest).filter(|listed| !listed.is_empty());
        found.extend(listed.unwrap_or_else(|| vec![("the objects of".into(), file.shown())]));
    }
    found.extend(
        options.value("kustomize").or(options.value("raw")).map(|folder| ("the objects of".into(), folder.shown())),
    );
    found
}

fn in_manifest(text: &str) -> Vec<(String, String)> {
    let object = |root: Node| {
        let name = root.get("metadata").and_then(|metadata| metadata.get("name")?.text()).unwrap_or_default();
        Some((singular(root.get("kind")?.text()?), name.into()))
    };
    text.trim_start_matches('\u{feff}').split("\n---").filter_map(|part| object(document::yaml(part).root)).collect()
}

/// As a note of what the line has made has it. An object of one name may be in several namespaces.
pub fn resource(call: &Call, options: &Options, kind: &str, name: &str) -> String {
    let namespace = call.given(options, "namespace").filter(|_| kind != "namespace");
    let namespace = namespace.map(|namespace| format!(" of namespace {}", namespace.shown())).unwrap_or_default();
    match name {
        "" if kind == "all" => format!("the workloads{namespace}"),
        "" => format!("every matching {kind}{namespace}"),
        name => format!("{kind} {name}{namespace}"),
    }
}

/// Whether the line has made the namespace that the options name, and so all that is in it.
pub fn is_in_new_namespace(call: &Call, options: &Options, target: &Target) -> bool {
    call.given(options, "namespace").is_some_and(|name| call.has_made(&format!("namespace {}", name.shown()), target))
}

fn delete(call: &mut Call, options: &Options) {
    call.unseen();
    let target = cluster(call, options);
    if call.is_dry_run(options) || is_in_new_namespace(call, options, &target) {
        return;
    }
    for (kind, name) in objects(call, options).into_iter().filter(|(kind, _)| !is_listed(kind, PASSING)) {
        let deed = if is_listed(&kind, VOLUMES) { Deed::ERASE } else { Deed::TEAR_DOWN };
        let target = target.clone().named((kind == "namespace").then(|| name.as_str().into()));
        call.operate(deed, resource(call, options, &kind, &name), &target);
    }
}

/// Unlike `apply`, it fails for an object that is already there.
fn create(call: &mut Call, options: &Options) {
    call.unseen();
    let target = cluster(call, options);
    if !call.is_dry_run(options) {
        call.operate(Deed::DEPLOY, "", &target);
        for (kind, name) in objects(call, options).into_iter().filter(|(_, name)| !name.is_empty()) {
            call.note_made(&resource(call, options, &kind, &name), &target);
        }
    }
}

fn apply(call: &mut Call, options: &Options) {
    if call.has_word(&["replace"]) && options.has("force") {
        return delete(call, options);
    }
    call.unseen();
    let target = cluster(call, options);
    call.operate_on_operand(Deed::DEPLOY, "", &target, options);
    if options.has("prune") {
        call.operate_on_operand(Deed::TEAR_DOWN, "the objects that its files lack", &target, options);
    }
}

fn exec(call: &mut Call, options: &Options) {
    call.unseen();
    let (cluster, pod) = (cluster(call, options), options.operand_or(0, ""));
    let host = Target { shown: format!("pod {} in {}", pod.shown(), cluster.shown), ..cluster };
    call.start_on(host, options.operands_from(options.separator.unwrap_or(1)), &[], None);
}
