//! The AWS CLI, whose thousands of operations all start with a verb, and other clients of S3.

use super::{kube_context, or_emulator};
use crate::facts::address::ini_value;
use crate::pattern::is_listed;
use crate::programs::record::prelude::*;

const OPTIONS: &str = "profile= region= endpoint-url= output= query= color= ca-bundle= cli-read-timeout= \
    cli-connect-timeout= cli-binary-format= dryrun|dry-run generate-cli-skeleton|dry-run=? recursive r|recursive \
    delete include= exclude= acl= cache-control= alias= kubeconfig= help \
    bucket|table-name|stack-name|db-instance-identifier|db-cluster-identifier|function-name|volume-id|instance-ids|name=";
/// The other options of `aws s3` that take a value.
const TRANSFER: &str = "storage-class= content-type= content-encoding= content-language= content-disposition= expires= \
                        metadata= metadata-directive= grants= sse= sse-kms-key-id= source-region= page-size= \
                        request-payer= checksum-algorithm= checksum-mode= website-redirect=";
/// What holds data, as the end of an operation's name.
const DATA: &str = "bucket objects table db-instance db-cluster db-snapshot db-cluster-snapshot snapshot volume file-system \
                    database backup backup-vault recovery-point cache-cluster replication-group queue stream log-group vault";
/// One record, or a setting that is put back with one call.
const SMALL: &str = "object item message message-batch tags tag alarms invalidation change-set log-stream bucket-tagging \
                     object-tagging access-key login-profile connection session targets task-definition";

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["aws"],
        options: &[OPTIONS, TRANSFER],
        does: Does::Code(aws),
        target: Some((System::Cloud, account)),
        examples: &[
            Stopped {
                line: "aws --profile prod rds delete-db-instance --db-instance-identifier shop",
                by: "data.destroy",
            },
            Stopped { line: "aws ec2 terminate-instances --instance-ids i-1", by: "cloud.destroy" },
            Stopped { line: "aws s3 sync empty s3://shop --delete", by: "data.destroy" },
            Left("aws ec2 terminate-instances --instance-ids i-1 --dry-run"),
            Left("aws s3 rm s3://shop/one.txt"),
            Left("aws s3 mb s3://try && aws s3 rb s3://try --force"),
            Left("AWS_ENDPOINT_URL=http://127.0.0.1:4566 aws dynamodb delete-table --table-name t"),
            Left("aws rds delete-db-instance help"),
            Stopped { line: "aws s3 sync dist s3://shop --delete --storage-class STANDARD_IA", by: "data.destroy" },
        ],
        ..Program::USUAL
    },
    Program {
        names: &["mc", "mcli"],
        options: &[
            "r|recursive dry-run|fake|dry-run older-than= newer-than= rewind= exclude= remove C|config-dir= h|help",
        ],
        target: Some((System::Data, minio)),
        subcommands: &[
            Subcommand::operates("rb", Deed::ERASE, "bucket {}"),
            Subcommand::code("mirror", |call, options| {
                call.unseen();
                let is_in_store =
                    |place: &&Value| place.contains("/") && !place.starts_with("/") && !place.starts_with(".");
                let place = options.operand(1).filter(is_in_store).filter(|_| options.has("remove"));
                if let Some(place) = place.filter(|_| !call.is_dry_run(options)) {
                    let lost = format!("what the source lacks from {}", place.shown());
                    call.operate(Deed::ERASE, lost, &store_of(call, options, place));
                }
            }),
            Subcommand::code("rm", |call, options| {
                call.unseen();
                if options.has("recursive") {
                    call.operate_on_operand(Deed::EMPTY, "{}", &minio(call, options), options);
                }
            }),
        ],
        examples: &[
            Stopped { line: "mc rb --force live/shop", by: "data.destroy" },
            Left("mc rm -r --force local/shop"),
            Stopped { line: "mc mirror --remove empty live/shop", by: "data.destroy" },
            Left("mc mirror --remove live/shop ./copy"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["s3cmd"],
        options: &[OPTIONS, TRANSFER, "n|dry-run host|endpoint-url= host-bucket= c|config= access_key= secret_key="],
        does: Does::Code(s3_client),
        examples: &[
            Stopped { line: "s3cmd del -r s3://shop/", by: "data.destroy" },
            Stopped { line: "s3cmd -c live.cfg rb s3://shop", by: "data.destroy" },
        ],
        ..Program::USUAL
    },
    Program {
        names: &["s5cmd"],
        options: &["r|retry-count= numworkers= log= credentials-file=", OPTIONS, TRANSFER],
        does: Does::Code(s3_client),
        examples: &[Stopped { line: "s5cmd -r 3 --numworkers 8 rm 's3://shop/*'", by: "data.destroy" }],
        ..Program::USUAL
    },
];

/// The account that a profile stands for, or the emulator that its endpoint names.
pub fn account(call: &Call, options: &Options) -> Target {
    let given = call.given(options, "profile").or_else(|| call.given(options, "aws-profile"));
    let profile = given.or_else(|| call.first_setting(&["AWS_PROFILE", "AWS_DEFAULT_PROFILE"]));
    let profile = profile.unwrap_or_else(|| "default".into());
    let stored = || {
        let file =
            call.setting("AWS_CONFIG_FILE").map_or_else(|| call.in_home(".aws/config"), |file| call.resolve(file));
        let section = if profile == "default" { profile.shown() } else { format!("profile {}", profile.shown()) };
        ini_value(&call.file_text(&file)?, Some(&section), "endpoint_url")
    };
    let of_service =
        format!("AWS_ENDPOINT_URL_{}", options.operand_or(0, "").shown().replace("s3api", "s3").to_uppercase());
    let endpoint =
        call.given(options, "endpoint-url").or_else(|| call.first_setting(&[&of_service, "AWS_ENDPOINT_URL"]));
    or_emulator(call, endpoint.or_else(stored), Target::called("AWS profile", Some(profile.clone()), ""))
}

fn minio(call: &Call, options: &Options) -> Target {
    store_of(call, options, &options.operand_or(0, ""))
}

/// MinIO's client names a server by an alias, of which it comes with `local`.
fn store_of(call: &Call, options: &Options, place: &Value) -> Target {
    let alias = place.before(['/']);
    let stored = || {
        let folder = options.value("config-dir").map_or_else(|| call.in_home(".mc"), |folder| call.resolve(folder));
        let settings = call.json(&folder.join("config.json"))?;
        Some(settings.get("aliases")?.exact(alias.known()?)?.get("url")?.text()?.into())
    };
    let address = call.setting(&format!("MC_HOST_{}", alias.shown())).or_else(stored);
    let address = address.or_else(|| (alias == "local").then(|| "localhost".into()));
    or_emulator(call, address, Target::called("the object store", Some(alias), ""))
}

fn aws(call: &mut Call, options: &Options) {
    call.unseen();
    let words = super::operands(call, options);
    let [service, operation, ..] = words.as_slice() else { return };
    if call.is_dry_run(options) || words.last().is_some_and(|last| last == "help") {
        return;
    }
    if service == "s3" {
        return s3(call, options, words.split_at(1).1);
    }
    let name = call.given(options, "name").unwrap_or_default();
    let (verb, noun) = operation.trim_start_matches("batch-").split_once('-').unwrap_or((operation, ""));
    let resource = format!("{} {}", noun.replace('-', " "), name.shown()).trim().to_owned();
    let target = account(call, options).named([name.clone()]);
    match verb {
        "delete" | "terminate" | "purge" | "deregister" if !is_listed(noun, SMALL) && service != "configure" => {
            call.operate(if is_listed(noun, DATA) { Deed::ERASE } else { Deed::TEAR_DOWN }, resource, &target)
        }
        "schedule" | "close" if is_listed(noun, "key-deletion account") => {
            call.operate(Deed::TEAR_DOWN, "a key or an account", &target)
        }
        "unpublish" | "dispose" => call.operate(Deed::WITHDRAW, "a package", &target),
        "create" if !name.is_empty() && noun != "stack" => call.note_made(&resource, &target),
        "update" if noun == "kubeconfig" => {
            kube_context::switch(call, options, call.given(options, "alias").unwrap_or("eks-" + &name), false)
        }
        "deploy" => call.operate(Deed::DEPLOY, "", &target),
        "create" | "update" | "execute"
            if is_listed(noun, "stack change-set function-code service deployment environment") =>
        {
            call.operate(Deed::DEPLOY, "", &target)
        }
        _ => {}
    }
}

fn s3_client(call: &mut Call, options: &Options) {
    call.unseen();
    s3(call, options, &super::operands(call, options));
}

/// `words` start with the verb. To remove one object is a delete with a bound.
fn s3(call: &mut Call, options: &Options, words: &[String]) {
    let Some((verb, paths)) = words.split_first().filter(|_| !call.is_dry_run(options)) else { return };
    let Some(path) = paths.last().filter(|path| path.starts_with("s3://") || path.starts_with('…')) else { return };
    let bucket = path.trim_start_matches("s3://").split('/').next().unwrap_or_default();
    let (target, whole) = (account(call, options).named([bucket.into()]), format!("bucket {bucket}"));
    match verb.as_str() {
        _ if call.has_made(&whole, &target) => {}
        "mb" => call.note_made(&whole, &target),
        "rb" => call.operate(Deed::ERASE, whole, &target),
        "rm" | "del" if options.has("recursive") || path.contains('*') => {
            call.operate(Deed::EMPTY, path.as_str(), &target)
        }
        "sync" if options.has_any(&["delete", "delete-removed"]) => {
            call.operate(Deed::ERASE, format!("what the source lacks from {path}"), &target)
        }
        _ => {}
    }
}
