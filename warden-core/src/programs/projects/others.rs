//! The tools of .NET, Ruby, PHP, Elixir, Dart, Zig, C and the shell.

use super::start_as;
use crate::programs::data::frameworks;
use crate::programs::packages;
use crate::programs::record::prelude::*;

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["dotnet"],
        subcommands: &[
            Subcommand {
                path: "build|test|format|restore",
                options: &[
                    "c|configuration= f|framework= v|verbosity= no-restore no-build nologo filter= verify-no-changes \
                     o|output=>",
                ],
                // MSBuild also takes options that start with `/` or `@`.
                modest_if: |options| !options.texts().any(|word| word.starts_with("@") || word.contains(":")),
                ..Subcommand::TOOL
            },
            Subcommand::code("ef", |call, _| start_as(call, "ef", "dotnet-ef")),
            Subcommand::code("nuget push|delete", packages::nuget),
        ],
        examples: &[
            Approved("dotnet test --no-build"),
            Left("dotnet build /p:PreBuildEvent=evil"),
            Stopped { line: "dotnet nuget push x", by: "package.publish" },
            Left("dotnet nuget push x -s ./feed"),
            Left("dotnet publish"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["bundle"],
        subcommands: &[Subcommand { path: "exec", modest: Modest::InProject, ..Subcommand::WRAPPER }],
        examples: &[Approved("bundle exec rspec spec/cart_spec.rb")],
        ..Program::USUAL
    },
    Program {
        names: &["rspec", "rubocop", "standardrb"],
        options: &[
            "e|example= t|tag= fail-fast only-failures seed= a|autocorrect A|autocorrect-all fix only= parallel",
        ],
        examples: &[Approved("rubocop -a"), Left("rspec -r /tmp/x")],
        ..Program::TOOL
    },
    Program {
        names: &["phpunit", "pest", "pint"],
        options: &["filter= testsuite= group= stop-on-failure testdox test parallel c|configuration=<"],
        examples: &[Approved("vendor/bin/phpunit --filter Cart"), Left("phpunit --bootstrap /tmp/x")],
        ..Program::TOOL
    },
    Program {
        names: &["phpstan"],
        subcommands: &[Subcommand {
            path: "analyse|analyze",
            options: &["l|level= no-progress memory-limit="],
            ..Subcommand::TOOL
        }],
        examples: &[Approved("phpstan analyse -l 8")],
        ..Program::USUAL
    },
    Program {
        names: &["mix"],
        does: Does::Code(frameworks::ecto),
        subcommands: &[
            Subcommand {
                path: "test|compile|format|credo",
                options: &["check-formatted warnings-as-errors strict failed stale trace only= exclude= seed="],
                ..Subcommand::TOOL
            },
            Subcommand::code("hex.publish|hex.retire", |call, _| packages::release(call, "Hex", None)),
        ],
        examples: &[
            Approved("mix test --failed"),
            Stopped { line: "mix ecto.reset", by: "data.destroy" },
            Left("MIX_ENV=test mix ecto.drop"),
            Stopped { line: "mix ecto.rollback --to 0", by: "data.destroy" },
            Left("mix help ecto.drop"),
            Left("mix hex.retire shop 1.0.0 --unretire"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["dart", "flutter"],
        subcommands: &[
            Subcommand {
                path: "test|analyze|format",
                options: &["coverage name= plain-name= set-exit-if-changed fatal-infos"],
                ..Subcommand::TOOL
            },
            Subcommand::code("pub publish", |call, _| packages::release(call, "pub.dev", None)),
        ],
        examples: &[
            Approved("flutter test"),
            Left("dart pub publish --dry-run"),
            Left("dart pub publish --to-archive shop.tar.gz"),
        ],
        ..Program::USUAL
    },
    Program {
        names: &["zig"],
        subcommands: &[
            Subcommand {
                path: "build",
                options: &["summary="],
                modest_if: |options| options.texts().all(super::tasks::is_modest),
                ..Subcommand::TOOL
            },
            Subcommand { path: "test|fmt", options: &["check"], ..Subcommand::TOOL },
        ],
        examples: &[Approved("zig build test"), Left("zig build run")],
        ..Program::USUAL
    },
    Program {
        names: &["cmake"],
        options: &["build=/ S=< B=> j|parallel=? config= preset="],
        modest_if: |options| options.has_any(&["build", "B", "preset"]),
        examples: &[
            Approved("cmake -S . -B build && cmake --build build -j"),
            Left("cmake -E rm README.md"),
            Left("cmake --install build"),
        ],
        ..Program::TOOL
    },
    Program {
        names: &["ctest"],
        options: &["test-dir=/ output-on-failure R= E= j|parallel=? V|verbose C= preset="],
        examples: &[Approved("ctest --test-dir build --output-on-failure"), Left("ctest -D Experimental")],
        ..Program::TOOL
    },
    Program {
        names: &["ninja"],
        options: &["C=/ j= k= v"],
        modest_if: |options| options.texts().all(super::tasks::is_modest),
        examples: &[Approved("ninja -C build"), Left("ninja install")],
        ..Program::TOOL
    },
    Program {
        names: &["shellcheck", "shfmt", "clang-format", "actionlint", "yamllint"],
        options: &["x d l w i=? S|severity= e|exclude= s|shell= dry-run"],
        examples: &[Approved("shellcheck -x test.sh")],
        ..Program::TOOL
    },
];
