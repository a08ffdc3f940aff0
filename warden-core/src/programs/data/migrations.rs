//! Tools whose one job is to migrate a database.

use std::path::{Path, PathBuf};

use super::session::Session;
use super::{clients, database};
use crate::facts::address::{self, Address};
use crate::programs::record::prelude::*;

const fn resets(path: &'static str) -> Subcommand {
    Subcommand::operates(path, Deed::RESET, "")
}

const fn drops(path: &'static str) -> Subcommand {
    Subcommand::operates(path, Deed::DROP, "")
}

const fn migrates(path: &'static str) -> Subcommand {
    Subcommand::operates(path, Deed::MIGRATE, "")
}

/// It finds its database in the option `url`, or else in `DATABASE_URL`.
const TOOL: Program = Program { target: Some((System::Data, by_url)), ..Program::USUAL };

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["prisma"],
        options: &["schema= config= db|url= shadow-database-url= file= n|name= delete= \
             force-reset|accept-data-loss|all create-only|dry-run h|help"],
        target: Some((System::Data, prisma)),
        subcommands: &[
            resets("migrate reset"),
            migrates("migrate deploy|dev"),
            migrates("db migrate|init"),
            Subcommand::code("db update", |call, options| {
                call.unseen();
                let target = prisma(call, options);
                match options.value("delete") {
                    Some(model) => call.operate_on_operand(Deed::DROP, &model.shown(), &target, options),
                    None => call.operate_on_operand(Deed::MIGRATE, "", &target, options),
                }
            }),
            Subcommand::code("postgres|bucket delete", |call, options| on_platform(call, options, Deed::ERASE)),
            Subcommand::code("postgres backup restore", |call, options| on_platform(call, options, Deed::RESET)),
            Subcommand::code("project|service delete", |call, options| on_platform(call, options, Deed::TEAR_DOWN)),
            Subcommand::code("deploy", |call, options| on_platform(call, options, Deed::DEPLOY)),
            Subcommand::code("db push", |call, options| migrate_or_reset(call, options, prisma, options.has("all"))),
            Subcommand::code("migrate diff", |call, options| {
                call.unseen();
                // Prisma resets a shadow database before it uses it.
                if let Some(url) = call.given(options, "shadow-database-url") {
                    call.operate(Deed::RESET, "", &at_url(call, call.cwd, Some(url)));
                }
            }),
            Subcommand::code("db execute", |call, options| {
                let session = Session::on(super::Engine::Other, prisma(call, options));
                clients::run(call, session, [], options.values("file"));
            }),
        ],
        examples: &[
            Stopped { line: "pnpm prisma db push --force-reset", by: "data.destroy" },
            Stopped { line: "echo 'drop table t' | prisma db execute --stdin", by: "data.destroy" },
            Left("DATABASE_URL=postgres://localhost/shop_test prisma migrate reset -f"),
            Left("prisma db push"),
            Stopped { line: "prisma db update --delete Legacy", by: "data.destroy" },
            Stopped { line: "prisma postgres delete shop", by: "data.destroy" },
            Stopped { line: "prisma project delete shop", by: "cloud.destroy" },
            Left("prisma db update --delete Legacy --db postgres://localhost/shop_test"),
            Left("prisma db update"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["drizzle-kit"],
        options: &["config= url= host= port= database= force h|help"],
        subcommands: &[
            migrates("migrate"),
            Subcommand::code("push|push:pg|push:mysql|push:sqlite", |call, options| {
                migrate_or_reset(call, options, by_url, options.has("force"))
            }),
        ],
        examples: &[
            Stopped { line: "drizzle-kit push --force", by: "data.destroy" },
            Left("drizzle-kit generate"),
            Stopped {
                line: "DATABASE_URL=postgres://localhost/shop_test drizzle-kit push --force --host db.example.invalid",
                by: "data.destroy",
            },
        ],
        ..TOOL
    },
    Program {
        names: &[
            "knex",
            "sequelize",
            "sequelize-cli",
            "typeorm",
            "typeorm-ts-node-commonjs",
            "typeorm-ts-node-esm",
            "payload",
        ],
        options: &["url|connection= env= d|dataSource= knexfile= config= all h|help"],
        subcommands: &[
            drops("db:drop|schema:drop"),
            resets("db:migrate:undo:all|migrate:fresh|migrate:reset|migrate:refresh"),
            migrates(
                "migrate|migrate:latest|migrate:up|migrate:down|migrate:to|migrate:before|db:migrate|db:migrate:undo",
            ),
            migrates("migration:run|migration:revert|schema:sync"),
            Subcommand::code("query", |call, options| {
                clients::run(call, Session::on(super::Engine::Other, by_url(call, options)), options.texts(), []);
            }),
            Subcommand::code("migrate:rollback", |call, options| {
                migrate_or_reset(call, options, by_url, options.has("all"))
            }),
        ],
        examples: &[
            Stopped { line: "npx knex migrate:rollback --all", by: "data.destroy" },
            Left("sequelize db:drop --env test"),
            Stopped { line: "typeorm query 'delete from users where 1=1' -d db.ts", by: "data.destroy" },
        ],
        ..TOOL
    },
    Program {
        names: &["mikro-orm"],
        options: &["config= to= r|run d|dump|dry-run h|help"],
        subcommands: &[
            resets("migration:fresh"),
            migrates("migration:up"),
            Subcommand::code("migration:down", |call, options| {
                migrate_or_reset(call, options, by_url, options.known("to") == Some("0"))
            }),
            Subcommand::code("schema:drop|schema:fresh", |call, options| match options.has("run") {
                true => migrate_or_reset(call, options, by_url, true),
                false => call.unseen(),
            }),
        ],
        examples: &[
            Stopped { line: "mikro-orm schema:drop -r", by: "data.destroy" },
            Stopped { line: "mikro-orm migration:down --to 0", by: "data.destroy" },
            Left("mikro-orm schema:drop --dump"),
            Left("mikro-orm schema:fresh"),
        ],
        ..TOOL
    },
    Program {
        names: &["ace"],
        // A connection is a name in the project's settings, and no address.
        options: &["c|connection= batch= dry-run h|help"],
        subcommands: &[
            drops("db:drop|db:wipe"),
            resets("migration:fresh|migration:reset|migration:refresh|db:truncate"),
            migrates("migration:run"),
            Subcommand::code("migration:rollback", |call, options| {
                migrate_or_reset(call, options, by_url, options.known("batch") == Some("0"))
            }),
        ],
        examples: &[
            Stopped { line: "node ace migration:rollback --batch 0", by: "data.destroy" },
            Stopped { line: "node ace db:wipe --connection test", by: "data.destroy" },
            Left("node ace migration:rollback"),
        ],
        ..TOOL
    },
    Program {
        names: &["alembic"],
        options: &["c|config= n|name= x= sql|dry-run h|help"],
        target: Some((System::Data, alembic)),
        subcommands: &[resets("downgrade base"), migrates("upgrade|downgrade")],
        examples: &[
            Stopped { line: "python -m alembic downgrade base", by: "data.destroy" },
            Left("alembic downgrade -1"),
            Left(
                "echo 'sqlalchemy.url = postgres://localhost/a_test' > a.ini && ALEMBIC_CONFIG=a.ini alembic \
                 downgrade base",
            ),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["flyway", "liquibase"],
        options: &[
            "url= configFiles= defaultsFile|defaults-file= changelog-file= username= password= environment= sql= \
             sqlFile|sql-file= dryRunOutput|dry-run=? h|?|help",
        ],
        style: Style::OneDash,
        does: Does::Code(|call, options| {
            call.unseen();
            let has = |verbs| options.texts().any(|verb| verb.is_any(verbs)) && !call.has_word(&["help"]);
            let erases = has(&["clean", "drop-all", "dropAll"]);
            if has(&["execute-sql", "executeSql"]) {
                let session = Session::on(super::Engine::Other, flyway(call, options));
                clients::run(call, session, options.values("sql"), options.values("sql-file"));
            } else if erases || has(&["migrate", "undo", "update", "rollback"]) {
                migrate_or_reset(call, options, flyway, erases);
            }
        }),
        target: Some((System::Data, flyway)),
        examples: &[
            Stopped { line: "flyway -url=jdbc:postgresql://db.example.invalid/shop clean migrate", by: "data.destroy" },
            Left("liquibase --url=jdbc:h2:mem:shop drop-all"),
            Left("liquibase --url jdbc:h2:mem:shop drop-all"),
            Stopped { line: "liquibase execute-sql --sql 'drop table t'", by: "data.destroy" },
            Stopped {
                line: "echo url=jdbc:h2:mem:shop > flyway.toml && flyway -environment=live clean",
                by: "data.destroy",
            },
            Left("flyway help clean"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["sqlx", "cargo-sqlx", "diesel", "sea-orm-cli"],
        options: &["D|u|database-url|url= source= target-version= dry-run a|all h|help"],
        subcommands: &[
            drops("database|db drop"),
            resets("database|db reset"),
            resets("migrate fresh|reset|refresh"),
            migrates("migrate|mig|migration run|up|down"),
            Subcommand::code("migrate|mig|migration revert|redo", |call, options| {
                migrate_or_reset(
                    call,
                    options,
                    by_url,
                    options.has("all") || options.known("target-version") == Some("0"),
                )
            }),
        ],
        examples: &[
            Stopped { line: "cargo sqlx database reset -y", by: "data.destroy" },
            Left("sqlx migrate run"),
            Stopped { line: "sqlx mig revert --target-version 0", by: "data.destroy" },
            Stopped { line: "diesel migration redo -a", by: "data.destroy" },
        ],
        ..TOOL
    },
    Program {
        names: &["dbmate"],
        options: &["u|url= e|env|variable= env-file= d|migrations-dir= s|schema-file= h|help"],
        subcommands: &[drops("drop"), migrates("up|migrate|rollback|down")],
        examples: &[
            Stopped {
                line: "DATABASE_URL=postgres://localhost/shop_test LIVE=postgres://db.example.invalid/shop dbmate -e \
                       LIVE drop",
                by: "data.destroy",
            },
            Left("TRIAL=postgres://localhost/shop_test dbmate -e TRIAL drop"),
            Stopped {
                line: "echo DATABASE_URL=postgres://localhost/shop_test > .env.a && dbmate --env-file .env.b drop",
                by: "data.destroy",
            },
            Left("echo DATABASE_URL=postgres://localhost/shop_test > .env.a && dbmate --env-file .env.a drop"),
        ],
        ..TOOL
    },
    Program {
        names: &["atlas"],
        options: &["u|url= env= c|config= dev-url= dry-run h|help"],
        subcommands: &[resets("schema clean"), migrates("schema|migrate apply")],
        examples: &[Stopped { line: "atlas schema clean -u mysql://db.example.invalid/shop", by: "data.destroy" }],
        ..TOOL
    },
    Program {
        names: &["migrate", "goose"],
        options: &[
            "database|url= database-env|variable= env|env-file= path= source= dir= table= prefetch= lock-timeout= \
             timeout= all f h|help",
        ],
        style: Style::OneDash,
        does: Does::Code(|call, options| {
            call.unseen();
            let verbs = options.keywords();
            let is_all_down = call.program == "migrate" && verbs == [Some("down")];
            let erases =
                is_all_down || matches!(verbs[..], [.., Some("drop" | "reset")] | [.., Some("down-to"), Some("0")]);
            if erases || verbs.contains(&Some("up")) {
                migrate_or_reset(call, options, by_url, erases);
            }
        }),
        examples: &[
            Stopped { line: "migrate -database $URL -path db drop -f", by: "data.destroy" },
            Left("migrate down 1"),
            Left("TRIAL=postgres://localhost/shop_test migrate -database-env TRIAL drop"),
            Stopped { line: "migrate -lock-timeout 5 down -all", by: "data.destroy" },
        ],
        ..TOOL
    },
    Program {
        names: &["wp"],
        options: &["path= ssh= url= help"],
        // An alias such as `@live` may come before the command.
        does: Does::Code(|call, _| {
            if !call.word(1).starts_with("@") {
                return call.unseen();
            }
            call.start_command(std::iter::once("wp".into()).chain(call.words_from(2).to_vec()).collect());
        }),
        target: Some((System::Data, |call, _| at_url(call, call.cwd, None))),
        subcommands: &[
            drops("db drop"),
            resets("db reset|clean"),
            resets("site empty"),
            Subcommand::code("db query|cli|connect", |call, options| {
                clients::run(
                    call,
                    Session::on(super::Engine::MySql, at_url(call, call.cwd, None)),
                    options.texts(),
                    [],
                );
            }),
            Subcommand::code("db import", |call, options| {
                clients::run(
                    call,
                    Session::on(super::Engine::MySql, at_url(call, call.cwd, None)),
                    [],
                    options.texts(),
                );
            }),
        ],
        examples: &[
            Stopped { line: "wp db reset --yes", by: "data.destroy" },
            Left("wp db size"),
            Stopped { line: "wp @live db reset --yes", by: "data.destroy" },
            Stopped { line: "wp db query 'truncate wp_posts'", by: "data.destroy" },
        ],
        ..Program::USUAL
    },
    Program {
        names: &["dotnet-ef"],
        options: &[
            "connection|url= p|project= s|startup-project= c|context= framework= configuration= runtime= dry-run \
             h|help",
        ],
        subcommands: &[drops("database drop"), resets("database update 0"), migrates("database update")],
        examples: &[
            Stopped { line: "dotnet ef database drop -f", by: "data.destroy" },
            Left("dotnet ef database update 0 --connection 'Server=localhost;Database=shop_test'"),
            Stopped { line: "dotnet ef database update --configuration Release 0", by: "data.destroy" },
        ],
        target: Some((System::Data, |call, options| at_url(call, call.cwd, call.given(options, "url")))),
        ..Program::USUAL
    },
];

pub fn migrate_or_reset(call: &mut Call, options: &Options, find: fn(&Call, &Options) -> Target, resets: bool) {
    call.unseen();
    call.operate_on_operand(if resets { Deed::RESET } else { Deed::MIGRATE }, "", &find(call, options), options);
}

/// A project's database whose address is `url`, if that could be found.
pub fn at_url(call: &Call, folder: &Path, url: Option<Value>) -> Target {
    match url {
        Some(url) if url.starts_with("jdbc:h2:mem:") => database::in_file(call, folder, Value::EMPTY),
        Some(url) => database::at(call, folder, &Address::parse(&url)),
        None => match call.world.host() {
            Some(host) => Target { shown: format!("the database of {}", host.shown), kind: "", ..host.clone() },
            None => Target::remote("the project's database"),
        },
    }
}

/// The database of a project in `folder` that runs as `environment`, by `DATABASE_URL`. With no address of its own, the
/// test environment has a database for tests.
pub fn of_environment(call: &Call, folder: &Path, environment: Option<Value>) -> Target {
    let is_test = environment.as_ref().is_some_and(|name| name.is_any(&["test", "testing"]));
    let own = environment.iter().map(|name| folder.join(".env." + name));
    let files: Vec<PathBuf> = own.chain([folder.join(".env")].into_iter().filter(|_| !is_test)).collect();
    match call.setting_with("DATABASE_URL", &files) {
        None if is_test => Target::new(Standing::Throwaway, "the test database"),
        url => at_url(call, folder, url),
    }
    .named(environment)
}

/// Options may give the address, its parts, the variable that holds it, or the file that sets that variable.
fn by_url(call: &Call, options: &Options) -> Target {
    if let Some(host) = call.given(options, "host") {
        let (port, name) = (call.given(options, "port"), call.given(options, "database"));
        return database::at(call, call.cwd, &Address { host: Some(host), port, name, ..Address::default() });
    }
    let is_goose = call.program == "goose";
    let mut operands = options.texts().filter(|_| is_goose).map(|word| call.world.revealed(word));
    let written =
        call.given(options, "url").or_else(|| operands.find(|word| word.contains("://") || word.contains("=")));
    let mut files: Vec<_> = options.values("env-file").map(|file| call.resolve(file)).collect();
    if files.is_empty() {
        files.push(call.cwd.join(".env"));
    }
    let variable = call.given(options, "variable").map(|name| name.shown());
    let set = || {
        call.setting_with(
            variable.as_deref().unwrap_or(if is_goose { "GOOSE_DBSTRING" } else { "DATABASE_URL" }),
            &files,
        )
    };
    let is_chosen = options.has_any(&["variable", "env-file"]);
    match written.or_else(|| (is_goose || is_chosen).then(set)?) {
        None if !is_chosen => {
            of_environment(call, call.cwd, call.given(options, "env").or_else(|| call.setting("NODE_ENV")))
        }
        url => at_url(call, call.cwd, url),
    }
}

/// Prisma also hosts databases, buckets and services.
fn on_platform(call: &mut Call, options: &Options, deed: Deed) {
    call.unseen();
    call.operate_on_operand(
        deed,
        "{}",
        &Target::remote("Prisma's platform").named(options.operand(0).cloned()),
        options,
    );
}

/// The schema has the address, or the name of the variable that holds it.
fn prisma(call: &Call, options: &Options) -> Target {
    let schema = options.value("schema").map(|file| call.resolve(file));
    let schema = schema.or_else(|| call.first_file(call.cwd, &["prisma/schema.prisma", "schema.prisma"]));
    let folder = schema.as_deref().and_then(Path::parent).unwrap_or(call.cwd);
    let text = schema.as_deref().and_then(|schema| call.file_text(schema)).unwrap_or_default();
    let written = address::ini_value(&text, None, "url").unwrap_or_else(|| "env(\"DATABASE_URL\")".into());
    let url = match written.strip_prefix("env(\"") {
        Some(name) => call.setting_with(&name.before(['"']).shown(), &[call.cwd.join(".env"), folder.join(".env")]),
        None => Some(written.before(['"'])),
    };
    at_url(call, folder, call.given(options, "url").or(url))
}

/// Most projects' `env.py` puts `DATABASE_URL` in the place of the address in the file.
fn alembic(call: &Call, options: &Options) -> Target {
    let named = call.given(options, "config").or_else(|| call.setting("ALEMBIC_CONFIG"));
    let file = call.resolve(named.unwrap_or_else(|| "alembic.ini".into()));
    let stored = call.file_text(&file).and_then(|text| address::ini_value(&text, None, "sqlalchemy.url"));
    let stored = stored.filter(|url| url.contains("://") && !url.starts_with("driver://") && !url.contains("%("));
    let found = [call.setting_with("DATABASE_URL", &[call.cwd.join(".env")]), stored].into_iter().flatten();
    let targets = found.map(|url| at_url(call, call.cwd, Some(url)));
    targets.max_by_key(|target| target.standing).unwrap_or_else(|| at_url(call, call.cwd, None))
}

pub fn flyway(call: &Call, options: &Options) -> Target {
    let named = options.value("configFiles").or(options.value("defaults-file")).map(|file| call.resolve(file));
    let file = named.or_else(|| call.first_file(call.cwd, &["flyway.conf", "flyway.toml", "liquibase.properties"]));
    let stored = || {
        let text = call.file_text(file.as_ref()?)?;
        if let Some(name) =
            call.given(options, "environment").or_else(|| address::ini_value(&text, Some("flyway"), "environment"))
        {
            return address::ini_value(&text, Some(&format!("environments.{}", name.shown())), "url");
        }
        ["flyway.url", "liquibase.command.url", "url"].iter().find_map(|key| address::ini_value(&text, None, key))
    };
    let set = || call.first_setting(&["FLYWAY_URL", "LIQUIBASE_COMMAND_URL"]);
    at_url(call, call.cwd, call.given(options, "url").or_else(set).or_else(stored))
}
