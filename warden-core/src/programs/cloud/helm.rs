//! Helm, and the tools that deploy with it.

use super::kube_context::cluster;
use super::kubectl;
use crate::programs::record::prelude::*;

const OPTIONS: &str = "kubeconfig= kube-context|context= kube-apiserver|server= n|namespace= dry-run=? timeout= f|values= \
                       set= set-string= version= description= cascade= e|environment= p|profile= h|help \
                       kube-token= kube-as-user= kube-as-group= kube-ca-file= kube-tls-server-name= burst-limit= qps= \
                       set-file= set-json= set-literal= repo= username= password= o|output= l|labels|selector=";

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["helm"],
        options: &[OPTIONS],
        target: Some((System::Cloud, cluster)),
        subcommands: &[
            Subcommand::code("uninstall|delete|del|un", |call, options| {
                call.unseen();
                let target = cluster(call, options);
                if !call.is_dry_run(options) && !kubectl::is_in_new_namespace(call, options, &target) {
                    for name in super::operands(call, options) {
                        call.operate(Deed::TEAR_DOWN, kubectl::resource(call, options, "release", &name), &target);
                    }
                }
            }),
            Subcommand::code("install", |call, options| {
                call.unseen();
                let (target, name) = (cluster(call, options), options.operand_or(0, "").shown());
                if !call.is_dry_run(options) {
                    call.operate(Deed::DEPLOY, "", &target);
                    call.note_made(&kubectl::resource(call, options, "release", &name), &target);
                }
            }),
            Subcommand::operates("upgrade|rollback", Deed::DEPLOY, ""),
        ],
        examples: &[
            Stopped { line: "helm -n shop del web", by: "cloud.destroy" },
            Left("helm uninstall web --dry-run"),
            Left("helm install try ./chart && helm uninstall try"),
            Left("helm install --repo https://charts.example.invalid try web && helm uninstall try"),
            Stopped {
                line: "HELM_KUBEAPISERVER=https://k8s.example.invalid helm --kube-context kind-dev uninstall web",
                by: "cloud.destroy",
            },
        ],
        ..Program::USUAL
    },
    Program {
        names: &["argocd", "kops"],
        options: &["server= name= state= y|yes h|help"],
        target: Some((System::Cloud, |call, options| {
            let set = || call.setting(if call.program == "kops" { "KOPS_CLUSTER_NAME" } else { "ARGOCD_SERVER" });
            let name = call.given(options, "server").or(call.given(options, "name")).or_else(set);
            Target::called("cluster", name, &format!("the cluster that {} manages", call.program))
        })),
        subcommands: &[
            Subcommand::operates("app|appset delete", Deed::TEAR_DOWN, "application {}"),
            Subcommand::operates("app sync", Deed::DEPLOY, ""),
            Subcommand::operates("delete instancegroup|instancegroups|ig", Deed::TEAR_DOWN, "instance group {}"),
            Subcommand::code("delete cluster", |call, options| {
                call.unseen();
                // Without `--yes`, kops only lists what it would delete.
                if options.has("yes") {
                    let name = call.given(options, "name").or(options.operand(0).cloned());
                    call.operate(Deed::TEAR_DOWN, "", &Target::called("cluster", name, "a cluster"));
                }
            }),
        ],
        examples: &[
            Stopped { line: "argocd app delete shop", by: "cloud.destroy" },
            Left("kops delete cluster shop"),
            Stopped { line: "kops delete ig nodes --yes", by: "cloud.destroy" },
        ],
        ..Program::USUAL
    },
    Program {
        names: &["helmfile", "skaffold"],
        options: &[OPTIONS],
        target: Some((System::Cloud, cluster)),
        subcommands: &[
            Subcommand::operates("destroy|delete", Deed::TEAR_DOWN, "the project's releases"),
            Subcommand::operates("apply|sync|run|deploy", Deed::DEPLOY, ""),
        ],
        examples: &[Stopped { line: "helmfile -e prod destroy", by: "cloud.destroy" }],
        ..Program::USUAL
    },
];
