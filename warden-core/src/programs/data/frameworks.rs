//! The web frameworks' own commands: Rails, Django, Laravel, Symfony, Flask and Ecto.

use std::path::PathBuf;

use super::migrations::{at_url, migrate_or_reset, of_environment};
use super::session::Session;
use super::{Engine, clients, database};
use crate::document::Node;
use crate::facts::address::Address;
use crate::pattern::is_listed;
use crate::programs::record::prelude::*;

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["rails"],
        options: &["e|environment= n|dry-run h|help"],
        does: Does::Code(rails),
        examples: &[
            Stopped { line: "bin/rails db:drop db:create", by: "data.destroy" },
            Stopped { line: "bundle exec rake db:schema:load", by: "data.destroy" },
            Left("rails db:reset RAILS_ENV=test"),
            Left("rails db:migrate"),
            Stopped { line: "rails db:setup", by: "data.destroy" },
            Stopped { line: "rails db:fixtures:load", by: "data.destroy" },
            Stopped { line: "VERSION=0 rails db:migrate", by: "data.destroy" },
            Stopped {
                line: "rails db:drop RAILS_ENV=test DATABASE_URL=postgres://db.example.invalid/shop",
                by: "data.destroy",
            },
            Left("rails -T db:drop"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["manage.py", "django-admin"],
        options: &["settings= database= c|command= pythonpath= v|verbosity= plan|check|dry-run h|help"],
        target: Some((System::Data, django)),
        subcommands: &[
            Subcommand::operates("flush", Deed::EMPTY, ""),
            Subcommand::operates("reset_db|reset_schema", Deed::RESET, ""),
            Subcommand::code("migrate", |call, options| {
                let is_undone = options.operand(1).is_some_and(|to| to == "zero") && !options.has("fake");
                migrate_or_reset(call, options, django, is_undone);
            }),
            Subcommand::code("shell|shell_plus", |call, options| {
                call.unseen();
                let code = options.value("command").or(call.stdin).cloned().unwrap_or_default();
                let code = call.world.with_files_read(&code);
                if [".objects.all().delete()", ".objects.filter().delete()"].iter().any(|end| code.contains(end)) {
                    call.operate(Deed::ERASE, "every record of a model", &django(call, options));
                }
            }),
            Subcommand::code("dbshell", |call, options| {
                let texts = options.texts().filter(|word| !word.starts_with("-"));
                clients::run(call, Session::on(Engine::Other, django(call, options)), texts, []);
            }),
        ],
        examples: &[
            Stopped { line: "./manage.py migrate shop zero", by: "data.destroy" },
            Left("python manage.py sqlflush"),
            Stopped { line: "./manage.py migrate -v 2 shop zero", by: "data.destroy" },
            Stopped {
                line: "DATABASE_URL=postgres://localhost/shop_test ./manage.py flush --database live",
                by: "data.destroy",
            },
            Left("./manage.py migrate shop zero --check"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["artisan"],
        options: &["env= database= pretend|dry-run h|help"],
        target: Some((System::Data, laravel)),
        subcommands: &[
            Subcommand::operates("migrate:fresh|migrate:refresh|migrate:reset|db:wipe", Deed::RESET, ""),
            Subcommand::operates("migrate|migrate:rollback", Deed::MIGRATE, ""),
        ],
        examples: &[
            Stopped { line: "php artisan migrate:fresh --seed", by: "data.destroy" },
            Left("php artisan migrate"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["sail"],
        subcommands: &[
            Subcommand::code("artisan|art|a", |call, _| start_artisan(call, 2)),
            Subcommand::code("php artisan", |call, _| start_artisan(call, 3)),
        ],
        examples: &[
            Stopped { line: "vendor/bin/sail artisan db:wipe", by: "data.destroy" },
            Stopped { line: "sail a migrate:fresh", by: "data.destroy" },
            Stopped { line: "sail php artisan db:wipe", by: "data.destroy" },
        ],
        ..Program::USUAL
    },
    Program {
        names: &["console", "flask"],
        options: &["e|env= app= d|directory= x|x-arg= f|force dump-sql|sql|dry-run h|help"],
        subcommands: &[
            // Without `--force`, these only say what they would drop.
            Subcommand::code("doctrine:database:drop|doctrine:schema:drop|d:d:d|d:s:d", |call, options| match options
                .has("force")
            {
                true => migrate_or_reset(call, options, symfony, true),
                false => call.unseen(),
            }),
            Subcommand::code("doctrine:fixtures:load|d:f:l", |call, options| {
                migrate_or_reset(call, options, symfony, !options.has("append"))
            }),
            Subcommand::code("doctrine:migrations:migrate|d:m:m", |call, options| {
                migrate_or_reset(
                    call,
                    options,
                    symfony,
                    options.operand(0).is_some_and(|to| to.is_any(&["first", "0"])),
                )
            }),
            Subcommand::code("dbal:run-sql", |call, options| {
                clients::run(call, Session::on(Engine::Other, symfony(call, options)), options.texts(), []);
            }),
            Subcommand::code("db downgrade base", |call, options| migrate_or_reset(call, options, symfony, true)),
            Subcommand::code("db upgrade|downgrade", |call, options| migrate_or_reset(call, options, symfony, false)),
        ],
        examples: &[
            Stopped { line: "php bin/console doctrine:database:drop --force", by: "data.destroy" },
            Left("bin/console doctrine:fixtures:load --env=test"),
            Stopped { line: "bin/console doctrine:migrations:migrate first", by: "data.destroy" },
            Stopped { line: "bin/console dbal:run-sql 'drop table t'", by: "data.destroy" },
            Stopped { line: "flask db downgrade -d db base", by: "data.destroy" },
            Left("bin/console doctrine:schema:drop"),
        ],
        ..Program::USUAL
    },
];

fn start_artisan(call: &mut Call, from: usize) {
    call.start_command(std::iter::once("artisan".into()).chain(call.words_from(from).to_vec()).collect());
}

/// Whether a script of this name is a framework's launcher, and so known by its name.
pub fn is_launcher(path: &Value) -> bool {
    path.after_last(['/']).is_any(&["manage.py", "artisan", "rails", "rake", "sail", "ace"])
        || path.ends_with("bin/console")
}

/// For `rails` and `rake`.
pub fn rails(call: &mut Call, options: &Options) {
    const ERASING: &str = "db:drop db:reset db:purge db:truncate_all db:migrate:reset db:schema:load \
                           db:structure:load db:seed:replant db:setup db:fixtures:load";
    call.runs_tasks();
    // These only describe the tasks that they name.
    if options.has_any(&["T", "tasks", "D", "describe", "W", "where"]) {
        return;
    }
    // An operand may set a variable.
    let assigned = |start| options.texts().find_map(|word| word.strip_prefix(start));
    let (written, url) = (assigned("RAILS_ENV="), assigned("DATABASE_URL=").map(|url| call.world.revealed(&url)));
    let version = assigned("VERSION=").or_else(|| call.setting("VERSION"));
    let environment = written.or(call.given(options, "environment")).or(call.first_setting(&["RAILS_ENV", "RACK_ENV"]));
    for task in options.texts().filter_map(Value::known).filter(|task| task.starts_with("db:")) {
        // A task may end with `all`, or with the name of one of several databases.
        let erases =
            is_listed(task, ERASING) || task.rsplit_once(':').is_some_and(|(task, _)| is_listed(task, ERASING));
        let undoes_all = task == "db:migrate" && version.as_ref().is_some_and(|version| version == "0");
        if erases || is_listed(task, "db:migrate db:rollback db:prepare") {
            let deed = if erases || undoes_all { Deed::RESET } else { Deed::MIGRATE };
            let environment = environment.clone().filter(|_| !task.ends_with(":all"));
            call.operate_on_operand(deed, "", &of_rails(call, environment, url.clone()), options);
        }
    }
}

/// `DATABASE_URL` goes before `config/database.yml`. Only the dotenv gem makes Rails read `.env`.
fn of_rails(call: &Call, environment: Option<Value>, url: Option<Value>) -> Target {
    let name = environment.clone().unwrap_or_else(|| "development".into());
    let has_dotenv = call.file_text(&call.cwd.join("Gemfile")).is_none_or(|gems| gems.contains("dotenv"));
    let shared = (name != "test" || call.world.exists(&call.cwd.join("Gemfile"))).then(|| ".env".into());
    let files = [".env." + &name + ".local", ".env." + &name].into_iter().chain(shared);
    let files: Vec<_> = files.filter(|_| has_dotenv).map(|file| call.cwd.join(file)).collect();
    let settings = call.yaml(&call.cwd.join("config/database.yml"));
    let settings = settings.as_ref().and_then(|all| all.get(&name.shown()));
    let target = match (
        url.or_else(|| call.setting_with("DATABASE_URL", &files)),
        settings.map(|own| own.get("primary").unwrap_or(own)),
    ) {
        (Some(url), _) => at_url(call, call.cwd, Some(url)),
        (None, Some(settings)) if let Some(address) = rails_address(settings) => database::at(call, call.cwd, &address),
        (None, _) if name == "test" => Target::new(Standing::Throwaway, "the test database"),
        (None, _) => at_url(call, call.cwd, None),
    };
    target.named([name])
}

/// `None` if Ruby code gives a part of it.
fn rails_address(settings: &Node) -> Option<Address> {
    let [scheme, host, name, url] = ["adapter", "host", "database", "url"].map(|key| settings.get(key)?.text());
    if [host, name, url].iter().flatten().any(|text| text.contains("<%")) {
        return None;
    }
    let (host, name) = (host.map(Value::from), name.map(Value::from));
    let parts = Address { scheme: scheme.unwrap_or_default().into(), host, name, ..Address::default() };
    Some(url.map(|url| Address::parse(&url.into())).unwrap_or_default().or(parts))
}

/// The folder of the launcher.
fn project(call: &Call) -> PathBuf {
    call.resolve(call.word(0)).parent().unwrap_or(call.cwd).into()
}

/// Settings are code. They are trusted only if they plainly name SQLite's usual file and no other database.
fn django(call: &Call, options: &Options) -> Target {
    let folder = project(call);
    if options.value("database").is_some_and(|alias| alias != "default") {
        return at_url(call, &folder, None);
    }
    let launcher = call.file_text(&folder.join("manage.py")).unwrap_or_default();
    let usual = launcher.split_once("DJANGO_SETTINGS_MODULE").and_then(|(_, rest)| rest.split(['"', '\'']).nth(2));
    let module = call.given(options, "settings").or(call.setting("DJANGO_SETTINGS_MODULE")).or(usual.map(Value::from));
    let module = module.unwrap_or_default();
    let settings = call.file_text(&folder.join(module.replace(".", &"/".into()) + ".py")).unwrap_or_default();
    let has_other = ["backends.postgres", "backends.mysql", "backends.oracle", "DATABASE_URL", "database_url", ".db("];
    let is_plain = settings.contains("backends.sqlite3") && !has_other.iter().any(|other| settings.contains(other));
    if is_plain && settings.contains("db.sqlite3") {
        return database::in_file(call, &folder, &"db.sqlite3".into());
    }
    of_environment(call, &folder, crate::facts::is_test_name(&module).then(|| "test".into()))
}

/// Laravel reads `.env.NAME` in the place of `.env`, if there is one.
fn laravel(call: &Call, options: &Options) -> Target {
    let (folder, environment) = (project(call), call.given(options, "env").or_else(|| call.setting("APP_ENV")));
    let own = environment.as_ref().map(|name| folder.join(".env." + name)).filter(|file| call.world.exists(file));
    let files = [own.unwrap_or_else(|| folder.join(".env"))];
    let [url, scheme, host, port, name] =
        ["DB_URL", "DB_CONNECTION", "DB_HOST", "DB_PORT", "DB_DATABASE"].map(|name| call.setting_with(name, &files));
    let target = match scheme.map(|scheme| scheme.shown()) {
        _ if url.is_some() || options.has("database") => at_url(call, &folder, url),
        Some(scheme) if scheme == "sqlite" => {
            database::in_file(call, &folder, &name.unwrap_or_else(|| "database/database.sqlite".into()))
        }
        Some(scheme) => database::at(call, &folder, &Address { scheme, host, port, name, ..Address::default() }),
        None => return of_environment(call, &folder, environment),
    };
    target.named(environment)
}

fn symfony(call: &Call, options: &Options) -> Target {
    of_environment(call, call.cwd, call.given(options, "env").or_else(|| call.setting("APP_ENV")))
}

/// Ecto's settings are code, and it reads no env file.
pub fn ecto(call: &mut Call, _: &Options) {
    call.unseen();
    if call.word(1) == "help" {
        return;
    }
    let options = Options::parse(&call.words, 1, &["all to="], Style::Exact);
    let undoes_all = call.has_word(&["ecto.rollback"]) && (options.has("all") || options.known("to") == Some("0"));
    let erases = undoes_all || call.has_word(&["ecto.drop", "ecto.reset"]);
    if erases || call.has_word(&["ecto.migrate", "ecto.rollback"]) {
        let target = match call.setting("MIX_ENV") {
            Some(name) if name == "test" => Target::new(Standing::Throwaway, "the test database"),
            name => at_url(call, call.cwd, call.setting("DATABASE_URL")).named(name),
        };
        call.operate(if erases { Deed::RESET } else { Deed::MIGRATE }, "", &target);
    }
}
