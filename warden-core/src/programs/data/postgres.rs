//! PostgreSQL's clients.

use super::session::Session;
use super::{Engine, database};
use crate::facts::address::{self, Address};
use crate::programs::record::prelude::*;
use crate::programs::render;

const CONNECTION: &str = "h|host= p|port= U|username= w|no-password W|password ?|help V|version|help";
const CLIENT: Program = Program { style: Style::Gnu, ..Program::USUAL };

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["psql"],
        options: &[
            CONNECTION,
            "c|command= f|file= d|dbname= v|set|variable= o|output= L|log-file= F|field-separator= P|pset= \
             R|record-separator= T|table-attr= l|list 1|single-transaction X|no-psqlrc q|quiet t|tuples-only \
             A|no-align csv",
        ],
        does: Does::Code(psql),
        examples: &[
            Stopped { line: "psql -h db.example.invalid shop -Atc 'TRUNCATE orders'", by: "data.destroy" },
            Stopped { line: "psql shop_test -c '\\c shop' -c 'update users set admin = true'", by: "data.destroy" },
            Stopped { line: "psql postgres://db.example.invalid/shop_test <<< 'drop table t'", by: "data.destroy" },
            Left("psql shop -c 'begin; delete from users; rollback'"),
            Left("psql -c 'drop database shop_test'"),
        ],
        ..CLIENT
    },
    Program {
        names: &["pgcli"],
        options: &[CONNECTION, "c|command= f|file= d|dbname= u|user= D|dsn= row-limit= l|list"],
        does: Does::Code(psql),
        examples: &[Stopped { line: "pgcli -D live shop_test -c 'drop table t'", by: "data.destroy" }],
        ..CLIENT
    },
    Program {
        names: &["dropdb"],
        options: &[CONNECTION, "maintenance-db= if-exists f|force e|echo i|interactive"],
        does: Does::Code(|call, options| {
            call.unseen();
            if !options.operands.is_empty() {
                call.operate(Deed::DROP, "", &named_by_operand(call, options));
                offer_dump(call, options);
            }
        }),
        examples: &[Stopped { line: "dropdb --if-exists shop", by: "data.destroy" }, Left("createdb a && dropdb a")],
        ..CLIENT
    },
    Program {
        names: &["createdb"],
        options: &[
            CONNECTION,
            "maintenance-db= O|owner= T|template= E|encoding= D|tablespace= l|locale= \
             S|strategy= lc-collate= lc-ctype= builtin-locale= icu-locale= icu-rules= locale-provider=",
        ],
        does: Does::Code(|call, options| {
            call.unseen();
            database::note_created(call, &named_by_operand(call, options));
        }),
        examples: &[
            Stopped { line: "createdb -T shop copy && dropdb shop", by: "data.destroy" },
            Left("createdb --lc-collate C a && dropdb a"),
        ],
        ..CLIENT
    },
    Program {
        names: &["pg_dump", "pg_dumpall"],
        options: &[
            CONNECTION,
            "d|dbname= f|file= F|format= j|jobs= Z|compress= E|encoding= role= s|schema-only|part a|data-only \
             e|extension= S|superuser= lock-wait-timeout= rows-per-insert= snapshot= restrict-key= \
             g|globals-only|r|roles-only|tablespaces-only|statistics-only|no-data|no-unlogged-table-data|part \
             t|table|n|schema|T|exclude-table|N|exclude-schema|exclude-table-data|section|filter|part= \
             exclude-database|table-and-children|exclude-table-and-children|exclude-table-data-and-children|part=",
        ],
        does: Does::Code(|call, options| {
            call.unseen();
            if !options.has("part") {
                let target = database::on_server(call, "postgres", &connection(call, options, options.operand(0)));
                let id = if call.program == "pg_dumpall" { target.server_id() } else { target.id() };
                call.dump([id], options.value("file"));
            }
        }),
        examples: &[
            Left("pg_dump -Fc -f ../shop.dump shop && dropdb shop"),
            Left("pg_dump shop | gzip > ../shop.gz && dropdb shop"),
            Stopped { line: "pg_dump -s shop > ../shop.sql && dropdb shop", by: "data.destroy" },
            Stopped { line: "pg_dump shop > /dev/null && dropdb shop", by: "data.destroy" },
            Stopped { line: "pg_dump --statistics-only shop > ../shop.sql && dropdb shop", by: "data.destroy" },
            Stopped { line: "pg_dump --table-and-children=t shop > ../shop.sql && dropdb shop", by: "data.destroy" },
        ],
        ..CLIENT
    },
    Program {
        names: &["pg_dropcluster"],
        does: Does::Code(|call, options| {
            call.unseen();
            let cluster = Value::join(options.texts(), "/").shown();
            let target = database::on_server(call, "postgres", &Address::default());
            call.operate_on_operand(Deed::DROP, &format!("cluster {cluster}"), &target, options);
        }),
        examples: &[Stopped { line: "pg_dropcluster --stop 17 main", by: "data.destroy" }],
        ..CLIENT
    },
    Program {
        names: &["pg_restore"],
        options: &[CONNECTION, "d|dbname= f|file= F|format= j|jobs= t|table= n|schema= L|use-list= c|clean l|list"],
        does: Does::Code(|call, options| {
            call.unseen();
            if options.has("clean") && options.has("dbname") && !options.has("list") {
                let target = database::on_server(call, "postgres", &connection(call, options, None));
                call.operate(Deed::loses_data("replace the tables of"), "", &target);
            }
        }),
        examples: &[
            Stopped { line: "pg_restore -c -d shop a.dump", by: "data.destroy" },
            Left("pg_restore -d shop a.dump"),
        ],
        ..CLIENT
    },
];

fn psql(call: &mut Call, options: &Options) {
    call.unseen();
    let mut session = Session::on_server(call, Engine::Postgres, connection(call, options, options.operand(0)));
    for given in &options.given {
        match (given.name.as_str(), &given.value) {
            ("command", Some(text)) => session.run(call, text),
            ("file", Some(name)) => session.run_file(call, name),
            _ => {}
        }
    }
    if !options.has_any(&["command", "file", "list"]) {
        session.run_stdin(call);
    }
    if options.has("single-transaction") {
        session.commit(call);
    }
    session.end(call);
    offer_dump(call, options);
}

fn named_by_operand(call: &Call, options: &Options) -> Target {
    let server = connection(call, options, options.value("maintenance-db"));
    let name = options.operand(0).map(|name| call.world.revealed(name));
    database::on_server(call, "postgres", &Address { name: name.or(server.name.clone()), ..server })
}

/// A connection string goes before the options.
fn connection(call: &Call, options: &Options, operand: Option<&Value>) -> Address {
    let written = options.value("dbname").or(operand).map(|text| Address::parse(&call.world.revealed(text)));
    // pgcli keeps the address for a `--dsn` in its own settings.
    let host = call.given(options, "host").or_else(|| options.has("dsn").then(Value::unknown));
    let port = call.given(options, "port");
    // With `-d`, the first operand is the user.
    let after_name = options.operand(usize::from(!options.has("dbname"))).filter(|_| call.program == "psql");
    let user = call.given(options, "username").or_else(|| after_name.cloned());
    let mut written = written.unwrap_or_default();
    if host.is_some() && written.host.as_ref().is_some_and(Value::starts_unknown) {
        written.host = None;
    }
    with_defaults(call, written.or(Address { host, port, user, ..Address::default() }))
}

/// As libpq fills in an address: from its service, then from the environment. The database is named after the user.
pub fn with_defaults(call: &Call, address: Address) -> Address {
    let service = address.service.clone().or_else(|| call.setting("PGSERVICE"));
    let address = address.or(service.map(|name| of_service(call, &name)).unwrap_or_default()).or(Address {
        host: call.first_setting(&["PGHOSTADDR", "PGHOST"]),
        port: call.setting("PGPORT"),
        name: call.setting("PGDATABASE"),
        user: call.setting("PGUSER"),
        ..Address::default()
    });
    Address { name: address.name.clone().or(address.user.clone()), ..address }
}

fn of_service(call: &Call, service: &Value) -> Address {
    let file =
        call.setting("PGSERVICEFILE").map_or_else(|| call.in_home(".pg_service.conf"), |file| call.resolve(file));
    let text = call.file_text(&file).filter(|text| text.contains(&format!("[{}]", service.shown())));
    let Some(text) = text else { return Address::unknown() };
    let [host, port, name, user] =
        ["host", "port", "dbname", "user"].map(|key| address::ini_value(&text, Some(&service.shown()), key));
    Address { host, port, name, user, ..Address::default() }
}

fn offer_dump(call: &mut Call, options: &Options) {
    let mut words = vec![Arg::from("pg_dump")];
    for name in ["host", "port", "username"] {
        words.extend(options.value(name).map(|value| Arg::from(format!("--{name}=").as_str() + value)));
    }
    // A connection string, or a variable before the command, would have to be repeated.
    let has_string = options
        .value("dbname")
        .into_iter()
        .chain(options.texts())
        .any(|word| word.contains("=") || word.contains("://") || !word.is_known());
    if !has_string && call.variables.passed_on(call.world.environment()).next().is_none() {
        call.offer_dump(|name| Some(format!("{} {name}", render(&words)?)));
    }
}
