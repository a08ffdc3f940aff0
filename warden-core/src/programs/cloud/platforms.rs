//! The command lines of hosting platforms.

use crate::facts::address::{Address, ini_value};
use crate::pattern::is_listed;
use crate::programs::data::session::Session;
use crate::programs::data::{Engine, clients, database, redis};
use crate::programs::record::prelude::*;
use crate::programs::shells::environments::WITH_FETCHED_ENV;

const fn erases(path: &'static str, resource: &'static str) -> Subcommand {
    Subcommand::operates(path, Deed::ERASE, resource)
}

const fn removes(path: &'static str, resource: &'static str) -> Subcommand {
    Subcommand::operates(path, Deed::TEAR_DOWN, resource)
}

const fn deploys(path: &'static str) -> Subcommand {
    Subcommand::operates(path, Deed::DEPLOY, "")
}

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["fly", "flyctl"],
        options: &["a|app= c|config= t|access-token= C|command= build-only|dry-run h|help"],
        target: Some((System::Cloud, fly)),
        subcommands: &[
            erases("volumes|volume|vol|v destroy|delete|rm|remove", "volume {}"),
            erases("mpg|redis|storage|tigris|mysql destroy|delete|remove|rm", "database {}"),
            erases("mpg databases|database|db|dbs delete|remove|rm|del", "a database of cluster {}"),
            removes("apps|app destroy|delete|remove|rm", "app {}"),
            removes("destroy", "app {}"),
            removes("machine|machines|m destroy|remove|rm", "machine {}"),
            removes("orgs delete", "organization {}"),
            deploys("deploy"),
            Subcommand::code("postgres|pg|mpg connect", |call, options| {
                let session = Session::on(Engine::Postgres, fly(call, options));
                clients::run(call, session, [], []);
            }),
            Subcommand::code("ssh console", |call, options| {
                call.unseen();
                call.start_script_on(fly(call, options), options.value("command").unwrap_or(Value::EMPTY));
            }),
        ],
        examples: &[
            Stopped { line: "fly volumes destroy vol_1 -y", by: "data.destroy" },
            Left("fly deploy"),
            Stopped { line: "fly mpg db delete c1", by: "data.destroy" },
            Stopped { line: "fly tigris destroy photos", by: "data.destroy" },
        ],
        ..Program::USUAL
    },
    Program {
        names: &["heroku"],
        options: &["a|app= r|remote= confirm= c|command= f|file= e|env= s|size= h|help"],
        target: Some((System::Cloud, heroku)),
        subcommands: &[
            Subcommand::operates("pg:reset|pg:backups:restore|pg:copy", Deed::RESET, "the database"),
            erases("addons:destroy|addons:remove|data:pg:destroy", "add-on {}"),
            erases("pg:backups:delete", "backup {}"),
            removes("apps:destroy|apps:delete|destroy|spaces:destroy|pipelines:destroy", "everything"),
            deploys("container:release|releases:rollback|rollback|pipelines:promote"),
            Subcommand::code("pg:psql|psql|data:pg:psql", |call, options| {
                let session = Session::on(Engine::Postgres, heroku(call, options));
                clients::run(call, session, options.values("command"), options.values("file"));
            }),
            Subcommand::code("redis:cli", |call, options| {
                call.unseen();
                redis::run_stdin(call, &heroku(call, options));
            }),
            Subcommand::code("run|run:detached", |call, options| {
                call.unseen();
                let app = Options::parse(&call.words, 2, &["a|app= r|remote= e|env= s|size= type="], Style::Leading);
                let words = app.texts().take_while(|word| !word.is_any(&["-a", "--app"]));
                call.start_script_on(heroku(call, options), &Value::join(words, " "));
            }),
        ],
        examples: &[
            Stopped { line: "heroku pg:reset DATABASE -a shop --confirm shop", by: "data.destroy" },
            Stopped { line: "heroku run rails db:drop -a shop", by: "data.destroy" },
            Left("heroku logs -a shop"),
            Stopped { line: "heroku pg:copy OLD NEW -a shop", by: "data.destroy" },
            Stopped { line: "heroku data:pg:psql main -c 'drop table t'", by: "data.destroy" },
            Stopped { line: "heroku data:pg:destroy main", by: "data.destroy" },
            Stopped { line: "heroku run --type job rails db:drop", by: "data.destroy" },
            Left("heroku pg:push shop DATABASE_URL -a shop"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["vercel", "vc"],
        options: &["S|T|team|scope= A|local-config= Q|global-config= t|token= cwd= target= prod h|help"],
        does: Does::Code(|call, options| {
            call.unseen();
            if options.operand(0).is_none_or(|first| first == "." || first.contains("/")) {
                call.operate(Deed::DEPLOY, "", &vercel(call, options));
            }
        }),
        target: Some((System::Cloud, vercel)),
        subcommands: &[
            removes("remove|rm", "the deployments of {}"),
            removes("project|projects|domains|domain|dns|integration-resource|ir rm|remove", "{}"),
            erases("blob store rm|remove", "store {}"),
            erases("blob delete-store|empty-store", "store {}"),
            deploys("deploy|promote|rollback|redeploy"),
        ],
        examples: &[
            Stopped { line: "vercel rm shop --yes", by: "cloud.destroy" },
            Left("vercel --prod"),
            Stopped { line: "vercel blob delete-store st_1", by: "data.destroy" },
            Stopped { line: "vercel ir remove shop-db", by: "cloud.destroy" },
            Stopped { line: "vercel blob empty-store --yes", by: "data.destroy" },
        ],
        ..Program::USUAL
    },
    Program {
        names: &["netlify", "ntl"],
        target: Some((System::Cloud, |_, _| Target::remote("Netlify"))),
        subcommands: &[
            removes("sites:delete", "site {}"),
            deploys("deploy"),
            Subcommand::code("database|db reset", |call, options| {
                call.unseen();
                let target = Target::new(Standing::Local, "the local Netlify database").named(["localhost".into()]);
                call.operate_on_operand(Deed::RESET, "", &target, options);
            }),
        ],
        examples: &[
            Stopped { line: "netlify sites:delete 7 --force", by: "cloud.destroy" },
            Stopped { line: "netlify db reset", by: "data.destroy" },
        ],
        ..Program::USUAL
    },
    Program {
        names: &["wrangler"],
        options: &[
            "e|env= c|config= cwd= env-file= name= command= file= persist-to= binding= namespace-id= local remote \
             dry-run h|help",
        ],
        target: Some((System::Cloud, cloudflare)),
        subcommands: &[
            removes("delete", "the Worker {}"),
            removes("pages project delete", "project {}"),
            erases("d1|vectorize|queues delete", "{}"),
            erases("queues purge", "the messages of {}"),
            removes("workflows|containers|hyperdrive|tunnel delete", "{}"),
            erases("r2|kv|secrets-store bucket|namespace|store delete", "the store {}"),
            Subcommand::code("kv bulk delete", |call, options| {
                call.unseen();
                // Keys are the emulator's unless they are said to be Cloudflare's.
                if options.has("remote") {
                    call.operate_on_operand(Deed::ERASE, "the keys in {}", &cloudflare(call, options), options);
                }
            }),
            erases("kv:namespace|kv:bulk delete", "the store {}"),
            Subcommand::operates("d1 time-travel restore", Deed::RESET, "database {}"),
            Subcommand::code("d1 execute", |call, options| {
                let session = Session::on(Engine::Sqlite, d1(call, options));
                clients::run(call, session, options.values("command"), options.values("file"));
            }),
            Subcommand::code("d1 migrations apply", |call, options| {
                call.unseen();
                call.operate(Deed::MIGRATE, "", &d1(call, options));
            }),
            deploys("deploy|publish|rollback"),
            deploys("pages|versions|triggers deploy"),
        ],
        examples: &[
            Stopped { line: "wrangler d1 execute shop --remote --command 'drop table t'", by: "data.destroy" },
            Stopped { line: "npx wrangler r2 bucket delete shop", by: "data.destroy" },
            Left("wrangler d1 execute shop --command 'drop table t'"),
            Left("wrangler delete --dry-run"),
            Stopped { line: "wrangler queues purge mail", by: "data.destroy" },
            Stopped { line: "wrangler workflows delete billing", by: "cloud.destroy" },
            Stopped { line: "wrangler kv bulk delete keys.json --remote", by: "data.destroy" },
            Left("wrangler kv bulk delete keys.json"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["railway"],
        options: &["e|environment= s|service= p|project= v|volume= h|help"],
        target: Some((System::Cloud, |call, options| {
            Target::called("Railway environment", call.given(options, "environment"), "the linked Railway project")
        })),
        subcommands: &[
            erases("volume|volumes delete|remove|rm", "a volume"),
            erases("bucket delete|remove|rm", "a bucket"),
            removes("functions|function|func|funcs|fn|fns delete|remove|rm", "a function"),
            removes("delete|remove|rm", "everything"),
            removes("down", "the latest deployment"),
            removes("environment|env|project|projects|service delete|remove|rm", "everything {}"),
            deploys("up|redeploy|deploy"),
            Subcommand { path: "run|local", does: WITH_FETCHED_ENV, ..Subcommand::USUAL },
        ],
        examples: &[
            Stopped { line: "railway volume delete -v data", by: "data.destroy" },
            Stopped { line: "railway bucket rm", by: "data.destroy" },
            Stopped { line: "railway projects delete", by: "cloud.destroy" },
        ],
        ..Program::USUAL
    },
    Program {
        names: &["supabase"],
        options: &[
            "db-url= project-ref= workdir=/ f|file= remote=? linked local backup no-backup r|recursive read-only \
             h|help dry-run",
        ],
        target: Some((System::Data, supabase)),
        subcommands: &[
            Subcommand::operates("db reset", Deed::RESET, ""),
            Subcommand::operates("db push", Deed::MIGRATE, ""),
            Subcommand::operates("migration|migrations up", Deed::MIGRATE, ""),
            // It drops every schema, and then applies the earlier migrations again.
            Subcommand::operates("migration|migrations down", Deed::RESET, ""),
            Subcommand::operates("backups restore", Deed::RESET, ""),
            Subcommand::code("storage rm", |call, options| {
                call.unseen();
                if options.has("recursive") {
                    call.operate_on_operand(Deed::EMPTY, "{}", &supabase(call, options), options);
                }
            }),
            Subcommand::code("db query", |call, options| {
                if options.has("read-only") {
                    return call.unseen();
                }
                let session = Session::on(Engine::Postgres, supabase(call, options));
                clients::run(call, session, options.texts(), options.values("file"));
            }),
            Subcommand::code("stop", |call, options| {
                call.unseen();
                if options.has("no-backup") || options.is_off("backup") {
                    call.operate(Deed::ERASE, "", &supabase(call, options));
                }
            }),
            removes("projects|branches|functions delete", "{}"),
            deploys("functions deploy"),
        ],
        examples: &[
            Stopped { line: "supabase db reset --linked", by: "data.destroy" },
            Left("supabase stop"),
            Stopped { line: "supabase migrations down --last 1", by: "data.destroy" },
            Stopped { line: "supabase storage rm -r ss:///photos", by: "data.destroy" },
            Stopped { line: "supabase stop --backup=false", by: "data.destroy" },
            Stopped { line: "supabase backups restore -t 1", by: "data.destroy" },
            Left("supabase db reset --remote=postgres://localhost/shop_test"),
            Left("supabase db query --read-only 'drop table t'"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["doctl", "hcloud", "linode-cli", "linode", "scw", "turso", "neonctl", "neon", "pscale"],
        options: &["t|access-token= context= config= o|output= api-url= h|help"],
        subcommands: &[Subcommand::code("db shell", |call, options| {
            let name = call.world.revealed(&options.operand_or(0, ""));
            let target = Target::called("Turso database", Some(crate::url::host(&name)), "");
            let session = Session::on(Engine::Sqlite, super::or_emulator(call, Some(name), target));
            clients::run(call, session, options.texts().skip(1), []);
        })],
        does: Does::Code(|call, options| {
            call.unseen();
            let words = super::operands(call, options);
            let verbs =
                if call.program == "doctl" { "delete destroy rm del d" } else { "delete destroy rm rebuild terminate" };
            let verb = words.iter().take(4).position(|word| is_listed(word, verbs));
            let is_harmless = |at: &usize| {
                words.iter().take(*at).any(|word| is_listed(word, "context auth config get list describe"))
            };
            if let Some(at) = verb.filter(|at| !is_harmless(at)) {
                let named: Vec<_> = words.iter().take(at).chain(words.get(at + 1)).map(String::as_str).collect();
                call.operate(
                    Deed::TEAR_DOWN,
                    named.join(" "),
                    &Target::remote(format!("the account of {}", call.program)),
                );
            }
        }),
        examples: &[
            Stopped { line: "doctl compute droplet delete web -f", by: "cloud.destroy" },
            Left("turso db list"),
            Stopped { line: "doctl --context live -o json compute droplet d web", by: "cloud.destroy" },
            Stopped { line: "hcloud server delete config", by: "cloud.destroy" },
            Stopped { line: "hcloud server rebuild web --image debian-13", by: "cloud.destroy" },
            Stopped { line: "neon projects delete shop", by: "cloud.destroy" },
            Stopped { line: "scw instance server terminate 7", by: "cloud.destroy" },
        ],
        ..Program::USUAL
    },
];

fn fly(call: &Call, options: &Options) -> Target {
    let file = call.resolve(options.value("config").unwrap_or(&"fly.toml".into()));
    let name = call.given(options, "app").or_else(|| call.setting("FLY_APP"));
    Target::called("Fly app", name.or_else(|| ini_value(&call.file_text(&file)?, Some(""), "app")), "Fly")
}

fn heroku(call: &Call, options: &Options) -> Target {
    let name =
        call.given(options, "app").or_else(|| call.setting("HEROKU_APP")).or_else(|| call.given(options, "confirm"));
    Target::called("Heroku app", name, "the project's Heroku app").named(call.given(options, "remote"))
}

fn vercel(call: &Call, options: &Options) -> Target {
    let usual = if options.has("prod") || call.has_word(&["promote", "rollback"]) { "production" } else { "preview" };
    let stage = call.given(options, "target").unwrap_or_else(|| usual.into());
    let removes = call.has_word(&["rm", "remove"]);
    Target::remote("Vercel").named(call.given(options, "scope")).named((!removes).then_some(stage))
}

fn cloudflare(call: &Call, options: &Options) -> Target {
    if options.has("local") {
        return Target::new(Standing::Throwaway, "a local emulator");
    }
    let environment = call.given(options, "env").or_else(|| call.setting("CLOUDFLARE_ENV"));
    Target::called("Cloudflare environment", environment, "Cloudflare").named(call.given(options, "name"))
}

/// SQL goes to the emulator unless it is sent to Cloudflare.
fn d1(call: &Call, options: &Options) -> Target {
    let standing = if options.has("remote") { Standing::Remote } else { Standing::Throwaway };
    let name = options.operand_or(0, "");
    Target { standing, shown: format!("D1 database {}", name.shown()), ..cloudflare(call, options) }.named([name])
}

fn supabase(call: &Call, options: &Options) -> Target {
    // `--remote` may name a database's address, a project or a branch.
    let remote = call.given(options, "remote");
    if let Some(url) = call.given(options, "db-url").or(remote.clone().filter(|remote| remote.contains("://"))) {
        return database::at(call, call.cwd, &Address::parse(&url));
    }
    let is_local_by_default = call.has_word(&["reset", "stop", "migration", "migrations", "query", "start"]);
    if options.has("local") || (is_local_by_default && !options.has_any(&["linked", "remote"])) {
        return Target::new(Standing::Local, "the local Supabase database").named(["localhost".into()]);
    }
    let linked = || Some(call.file_text(&call.folder_of(options).join("supabase/.temp/project-ref"))?.trim().into());
    Target::called(
        "Supabase project",
        remote.or(call.given(options, "project-ref")).or(call.setting("SUPABASE_PROJECT_ID")).or_else(linked),
        "the linked Supabase project",
    )
}
