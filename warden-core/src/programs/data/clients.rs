//! The clients of MySQL, SQLite, DuckDB, SQL Server, ClickHouse and other servers that take SQL.

use super::session::Session;
use super::{Engine, database};
use crate::facts::address::{self, Address};
use crate::programs::record::prelude::*;
use crate::programs::render;

const MYSQL: &str = "h|host= P|port= u|user= p|password=? S|socket= protocol= defaults-extra-file|defaults-file= \
                     login-path= no-defaults default-character-set= ssl-mode= ssl-ca= ssl-capath= ssl-cert= ssl-key= \
                     ssl-cipher= tls-version= connect-timeout= max-allowed-packet= default-auth= plugin-dir= \
                     bind-address= dns-srv-name|defaults-group-suffix|hidden= ?|help";

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["mysql", "mariadb", "mysqlsh"],
        options: &[MYSQL, "D|database= e|execute= init-command-add|init-command= delimiter= prompt= tee= f|force uri="],
        does: Does::Code(mysql),
        examples: &[
            Stopped { line: "mysql -uroot -psecret -e 'DROP DATABASE `shop`'", by: "data.destroy" },
            Stopped { line: "mysql shop_test -e 'use shop; delete from users where 1'", by: "data.destroy" },
            Left("mysql shop -e 'delete from users limit 1'"),
            Stopped { line: "mysql shop --init-command 'drop table t' -e 'select 1'", by: "data.destroy" },
            Left("mysql --connect-timeout 5 shop_test -e 'drop table t'"),
            Stopped {
                line: "printf '[client]\\nhost=db.example.invalid\\n' > a.cnf && mysql --defaults-file=a.cnf \
                       shop_test -e 'drop table t'",
                by: "data.destroy",
            },
        ],
        ..Program::USUAL
    },
    Program {
        names: &["mycli"],
        options: &[MYSQL, "D|database= e|execute= init-command= d|dsn|g|hidden="],
        does: Does::Code(mysql),
        examples: &[Stopped { line: "mycli -d live shop_test -e 'drop table t'", by: "data.destroy" }],
        ..Program::USUAL
    },
    Program {
        names: &["mysqladmin", "mariadb-admin"],
        options: &[MYSQL, "f|force"],
        does: Does::Code(|call, options| {
            call.unseen();
            let words: Vec<_> = options.texts().collect();
            for [verb, name] in words.array_windows() {
                let target = database::on_server(call, "mysql", &mysql_address(call, options, Some(name)));
                match verb.known() {
                    Some("drop") => call.operate(Deed::DROP, "", &target),
                    Some("create") => database::note_created(call, &target),
                    _ => {}
                }
            }
            offer_mysql_dump(call, options);
        }),
        examples: &[Stopped { line: "mysqladmin -f drop shop", by: "data.destroy" }, Left("mysqladmin status")],
        ..Program::USUAL
    },
    Program {
        names: &["mysqldump", "mariadb-dump"],
        options: &[MYSQL, "r|result-file= A|all-databases B|databases d|no-data|part w|where|ignore-table|T|tab|part="],
        does: Does::Code(|call, options| {
            call.unseen();
            let target = |name| database::on_server(call, "mysql", &mysql_address(call, options, name));
            // Without `--databases`, the operands after the first are tables.
            let named = options.texts().filter(|_| options.operands.len() == 1 || options.has("databases"));
            let all = options.has("all-databases").then(|| target(None).server_id());
            let ids: Vec<_> = named.map(|name| target(Some(name)).id()).chain(all).collect();
            if !options.has("part") && !ids.is_empty() {
                call.dump(ids, options.value("result-file"));
            }
        }),
        examples: &[Left("mysqldump shop > ../shop.sql && mysql -e 'drop database shop'")],
        ..Program::USUAL
    },
    Program {
        names: &["sqlite3", "sqlite", "duckdb", "litecli"],
        options: &[
            "cmd|c|s|e|execute= init|f|file= separator= newline= nullvalue= vfs= escape= maxsize= mmap= nonce= \
             screenwidth= lookaside== pagecache== readonly help version|help",
        ],
        style: Style::OneDash,
        does: Does::Code(sqlite),
        examples: &[
            Left("sqlite3 missing.db 'drop table t'"),
            Stopped { line: "sqlite3 <<< '.shell git push -f'", by: "push.force" },
            Stopped { line: "sqlite3 -mmap 0 a.db <<< '.shell git push -f'", by: "push.force" },
        ],
        ..Program::USUAL
    },
    Program {
        names: &["sqlcmd", "osql"],
        options: &[
            "S|server= d|database-name= U|user-name= P= Q|q|initial-query|query= i|input-file= o= v= l= t= h= s= w= \
             ?|help",
        ],
        does: Does::Code(|call, options| {
            let server = call.given(options, "server").or_else(|| call.setting("SQLCMDSERVER")).unwrap_or_default();
            let server = server.trim_start_matches("tcp:").replace(",", &":".into());
            let name = call.given(options, "database-name").or_else(|| call.setting("SQLCMDDBNAME"));
            let session = Session::on_server(call, Engine::SqlServer, Address { name, ..Address::of_server(&server) });
            run(call, session, options.values("query"), options.values("input-file"));
        }),
        examples: &[
            Stopped {
                line: "sqlcmd -S db,1433 -Q \"IF DB_ID('shop') IS NOT NULL DROP DATABASE [shop]\"",
                by: "data.destroy",
            },
            Left("sqlcmd -d shop -Q 'DELETE TOP (5) FROM jobs'"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["clickhouse-client", "clickhouse"],
        options: &["h|host= port= u|user= password=? d|database= q|query= queries-file= f|format= help"],
        does: Does::Code(clickhouse),
        examples: &[
            Stopped { line: "clickhouse client -q 'ALTER TABLE hits DELETE WHERE 1'", by: "data.destroy" },
            Left("clickhouse local -q 'drop table t'"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["usql", "cockroach", "cqlsh"],
        options: &["c|command|e|execute= f|file= url= host= k|keyspace|d|database= u|user|username= p|password= \
             connect-timeout= request-timeout= cqlshrc= encoding= v|set= o|output= help"],
        does: Does::Code(|call, options| {
            let operand = options.operand(0).filter(|_| call.program != "cockroach");
            let written = options.value("url").or(options.value("host")).or(operand);
            let written = written.map(|text| call.world.revealed(text)).or_else(|| call.setting("COCKROACH_URL"));
            let read =
                |text: Value| if text.contains(":/") { Address::parse(&text) } else { Address::of_server(&text) };
            let named = Address { name: call.given(options, "database"), ..Address::default() };
            let session = Session::at(call, call.cwd, named.or(written.map(read).unwrap_or_default()));
            run(call, session, options.values("execute"), options.values("file"));
        }),
        examples: &[
            Stopped { line: "cqlsh db.example.invalid -e 'drop keyspace shop'", by: "data.destroy" },
            Stopped {
                line: "cockroach sql --url postgres://db.example.invalid/a -e 'drop table t'",
                by: "data.destroy",
            },
            Left("usql postgres://localhost/shop_test -c 'drop table t'"),
            Left("cqlsh --request-timeout 60 localhost -k shop_test -e 'drop table t'"),
        ],
        ..Program::USUAL
    },
];

/// Runs the texts and the files, or else the command's input.
pub fn run<'v>(
    call: &mut Call,
    mut session: Session,
    texts: impl IntoIterator<Item = &'v Value>,
    files: impl IntoIterator<Item = &'v Value>,
) {
    call.unseen();
    let mut given = files.into_iter().map(|file| session.run_file(call, file)).count();
    given += texts.into_iter().map(|text| session.run(call, text)).count();
    if given == 0 {
        session.run_stdin(call);
    }
    session.end(call);
}

fn mysql(call: &mut Call, options: &Options) {
    let name = options.value("database").or(options.value("uri")).or(options.operand(0));
    let mut session = Session::on_server(call, Engine::MySql, mysql_address(call, options, name));
    options.values("init-command").for_each(|text| session.run(call, text));
    run(call, session, options.values("execute"), []);
    offer_mysql_dump(call, options);
}

/// The options go before the option files, and those before the environment.
fn mysql_address(call: &Call, options: &Options, name: Option<&Value>) -> Address {
    let name = name.map(|name| call.world.revealed(name));
    let written = match name {
        Some(url) if url.contains("://") => Address::parse(&url),
        name => Address { name, ..Address::default() },
    };
    let file = options.value("defaults-file").map_or_else(|| call.in_home(".my.cnf"), |file| call.resolve(file));
    let text = call.file_text(&file).filter(|_| !options.has("no-defaults")).unwrap_or_default();
    let stored = |key| ["mysql", "client"].iter().find_map(|section| address::ini_value(&text, Some(section), key));
    // A login path is kept in an encrypted file. The other options name a server in a place that is not read either.
    let hidden = options.has_any(&["login-path", "hidden"]).then(Value::unknown);
    written.or(Address {
        host: call.given(options, "host").or(hidden).or_else(|| stored("host")).or_else(|| call.setting("MYSQL_HOST")),
        port: call.given(options, "port").or_else(|| stored("port")).or_else(|| call.setting("MYSQL_TCP_PORT")),
        name: stored("database"),
        ..Address::default()
    })
}

fn offer_mysql_dump(call: &mut Call, options: &Options) {
    let mut words = vec![Arg::from(if call.program.starts_with("mariadb") { "mariadb-dump" } else { "mysqldump" })];
    for name in ["host", "port", "user", "socket"] {
        words.extend(options.value(name).map(|value| Arg::from(format!("--{name}=").as_str() + value)));
    }
    // A password must not be repeated in a message.
    let is_plain = options.has_only(&["host", "port", "user", "socket", "database", "execute", "force"])
        && !options.texts().any(|word| word.contains("://"));
    if is_plain && call.variables.passed_on(call.world.environment()).next().is_none() {
        call.offer_dump(|name| Some(format!("{} {name}", render(&words)?)));
    }
}

fn sqlite(call: &mut Call, options: &Options) {
    let name = call.world.revealed(&options.operand_or(0, ""));
    if options.has("readonly") || name.contains("mode=ro") {
        return call.unseen();
    }
    let path = if name.starts_with("file:") { Address::parse(&name).name.unwrap_or_default() } else { name.clone() };
    let target = match name.strip_prefix("md:") {
        Some(name) => Target::called("MotherDuck database", Some(name.before(['?'])), ""),
        None => database::in_file(call, call.cwd, &path),
    };
    let mut session = Session::on(Engine::Sqlite, target);
    call.unseen();
    options.values("file").for_each(|file| session.run_file(call, file));
    options.values("execute").chain(options.texts().skip(1)).for_each(|text| session.run(call, text));
    if options.operands.len() < 2 {
        session.run_stdin(call);
    }
    session.end(call);
}

fn clickhouse(call: &mut Call, options: &Options) {
    if call.program == "clickhouse" && !call.word(1).is_any(&["client", "--client"]) {
        return call.unseen();
    }
    let url = options.texts().map(|word| call.world.revealed(word)).find(|word| word.contains("://"));
    let address = url.map(|url| Address::parse(&url)).unwrap_or_default().or(Address {
        host: call.given(options, "host").or_else(|| call.setting("CLICKHOUSE_HOST")),
        port: call.given(options, "port"),
        name: call.given(options, "database"),
        ..Address::default()
    });
    let session = Session::on_server(call, Engine::ClickHouse, address);
    run(call, session, options.values("query"), options.values("queries-file"));
}
