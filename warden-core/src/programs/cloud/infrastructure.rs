//! Tools that build infrastructure from code.

use super::aws;
use crate::disk;
use crate::programs::record::prelude::*;

const ALL: &str = "all the infrastructure";

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["terraform", "tofu", "terragrunt"],
        options: &["working-dir|chdir=/ var= var-file= target= replace= out= state= parallelism= destroy force h|help"],
        style: Style::OneDash,
        target: Some((System::Cloud, workspace)),
        does: Does::Code(terraform),
        examples: &[
            Stopped { line: "tofu -chdir=infra apply -destroy", by: "cloud.destroy" },
            Stopped { line: "terraform plan -destroy -out=p && terraform apply p", by: "cloud.destroy" },
            Stopped { line: "terragrunt run-all destroy", by: "cloud.destroy" },
            Left("terraform destroy -help"),
            Left("terraform apply -auto-approve"),
            Stopped { line: "terragrunt run --all -- apply -destroy", by: "cloud.destroy" },
            Stopped { line: "terragrunt backend delete", by: "cloud.destroy" },
            Left("terragrunt run -- plan -destroy"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["pulumi"],
        options: &["s|stack= C|cwd=/ t|target= m|message= preview-only|dry-run f|force h|help"],
        target: Some((System::Cloud, stack)),
        subcommands: &[
            Subcommand::operates("destroy|down|dn", Deed::TEAR_DOWN, ALL),
            Subcommand::operates("up|update", Deed::DEPLOY, ""),
            Subcommand::code("stack rm|remove|delete", |call, options| {
                call.unseen();
                // Without `--force`, it refuses a stack that has resources.
                if options.has("force") {
                    call.operate_on_operand(Deed::TEAR_DOWN, "the state {}", &stack(call, options), options);
                }
            }),
            Subcommand::code("stack select|init|new|create|setup", |call, options| {
                call.unseen();
                call.world.note("pulumi stack", options.operand_or(0, ""));
            }),
        ],
        examples: &[
            Stopped { line: "pulumi destroy -y -s prod", by: "cloud.destroy" },
            Left("pulumi destroy --preview-only"),
            Stopped { line: "pulumi stack delete prod --force", by: "cloud.destroy" },
            Left("pulumi stack rm old"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["cdk", "aws-cdk", "cdktf", "sam", "serverless", "sls", "sst", "azd"],
        options: &[
            "profile|aws-profile= r|region= s|stage|e|environment|stage= a|app= c|context|config= stack-name= name= \
             dry-run h|help",
        ],
        target: Some((System::Cloud, stage)),
        subcommands: &[
            Subcommand::operates("destroy|remove|delete|down", Deed::TEAR_DOWN, "the stack {}"),
            Subcommand::operates("deploy", Deed::DEPLOY, ""),
        ],
        examples: &[Stopped { line: "npx cdk destroy --all --force", by: "cloud.destroy" }, Left("cdk diff")],
        ..Program::USUAL
    },
    Program {
        names: &["amplify"],
        target: Some((System::Cloud, stage)),
        subcommands: &[
            Subcommand::operates("delete", Deed::TEAR_DOWN, ALL),
            Subcommand::operates("env remove", Deed::TEAR_DOWN, "environment {}"),
            Subcommand::operates("push|publish", Deed::DEPLOY, ""),
        ],
        examples: &[Stopped { line: "amplify env remove live", by: "cloud.destroy" }, Left("amplify remove auth")],
        ..Program::USUAL
    },
    Program {
        names: &["eksctl"],
        options: &["p|profile= r|region= n|name= c|cluster= f|config-file= approve h|help"],
        target: Some((System::Cloud, stage)),
        subcommands: &[
            Subcommand::code("delete nodegroup|ng", |call, options| {
                call.unseen();
                // With a file, it only shows its plan until that is approved.
                if options.has("approve") || !options.has("config-file") {
                    call.operate_on_operand(Deed::TEAR_DOWN, "node group {}", &stage(call, options), options);
                }
            }),
            Subcommand::operates("delete", Deed::TEAR_DOWN, "the {}"),
        ],
        examples: &[
            Stopped { line: "eksctl delete cluster -f shop.yaml", by: "cloud.destroy" },
            Stopped { line: "eksctl delete ng -f shop.yaml --approve", by: "cloud.destroy" },
            Left("eksctl delete nodegroup -f shop.yaml"),
        ],
        ..Program::USUAL
    },
];

fn terraform(call: &mut Call, options: &Options) {
    call.unseen();
    // Terragrunt has words of its own before the verb, and options with values that are not listed.
    let first =
        options.operands.iter().map(|word| &word.text).take(if call.program == "terragrunt" { usize::MAX } else { 1 });
    let (target, is) = (workspace(call, options), |verbs| first.clone().any(|word| word.is_any(verbs)));
    let plan_key = |file: &Value| format!("terraform destroys {}", call.folder_of(options).join(file).display());
    if is(&["workspace"]) {
        match options.keywords()[..] {
            [_, Some("select" | "new"), ..] => {
                call.world.note(&workspace_key(call, options), options.operand_or(2, ""))
            }
            [_, Some("delete"), ..] if options.has("force") => {
                call.operate(Deed::TEAR_DOWN, format!("the state of {}", options.operand_or(2, "").shown()), &target)
            }
            _ => {}
        }
    } else if is(&["backend"]) && is(&["delete"]) {
        call.operate(Deed::TEAR_DOWN, "the state", &target);
    } else if is(&["plan"]) {
        if let Some(key) = options.value("out").map(plan_key) {
            call.world.note(&key, options.has("destroy").to_string().into());
        }
    } else if is(&["destroy", "destroy-all"])
        || options.has("destroy")
// After Terragrunt's `--`, an option is among the operands.
|| is(&["-destroy"])
|| options.texts().any(|file| call.world.noted(&plan_key(file)).is_some_and(|destroys| destroys == "true"))
    {
        call.operate(Deed::TEAR_DOWN, options.value("target").map_or(ALL.into(), Value::shown), &target);
    } else if is(&["apply"]) {
        call.operate(Deed::DEPLOY, "", &target);
    }
}

fn workspace_key(call: &Call, options: &Options) -> String {
    format!("terraform workspace {}", call.folder_of(options).display())
}

/// Teams tell their environments apart by workspace, by folder or by the file of variables.
fn workspace(call: &Call, options: &Options) -> Target {
    let folder = call.folder_of(options);
    let stored = || Some(call.file_text(&folder.join(".terraform/environment"))?.trim().into());
    let chosen = call.setting("TF_WORKSPACE").or_else(|| call.world.noted(&workspace_key(call, options)));
    let name = chosen.or_else(stored).unwrap_or_else(|| "default".into());
    let folder = Value::of_path(disk::name(&folder).as_ref());
    let files = options.values("var-file").map(|file| file.after_last(['/']).before(['.']));
    Target::remote(format!("workspace {} of {}", name.shown(), folder.shown())).named([name, folder]).named(files)
}

fn stage(call: &Call, options: &Options) -> Target {
    let account = if call.program == "azd" { Target::remote("Azure") } else { aws::account(call, options) };
    account.named(call.given(options, "stage").or_else(|| call.setting("SST_STAGE").filter(|_| call.program == "sst")))
}

fn stack(call: &Call, options: &Options) -> Target {
    let name = call.given(options, "stack").or_else(|| call.setting("PULUMI_STACK"));
    let name = name.or_else(|| call.world.noted("pulumi stack"));
    Target::called("stack", name.clone(), "the current stack").named(name.map(|name| name.after_last(['/'])))
}
