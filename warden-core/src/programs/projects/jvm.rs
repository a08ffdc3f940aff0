//! Maven, Gradle and sbt.

use super::tasks;
use crate::programs::packages;
use crate::programs::record::prelude::*;

const BUILDER: Program = Program { does: Does::Code(packages::jvm), ..Program::TOOL };

pub static PROGRAMS: &[Program] = &[
    Program {
        names: &["mvn", "mvnw"],
        options: &[
            "q|quiet B|batch-mode o|offline e|errors ntp|no-transfer-progress am|also-make pl|projects= T|threads= \
                    Dtest= DskipTests=? DfailIfNoTests=?",
        ],
        style: Style::OneDash,
        // Any other goal may name a plugin to fetch and run.
        modest_if: |options| {
            all_are(options, |goal| {
                goal.is_any(&["clean", "validate", "compile", "test-compile", "test", "package", "verify"])
            })
        },
        examples: &[
            Approved("mvn -q test -Dtest=CartTest"),
            Stopped { line: "mvn -B clean deploy", by: "package.publish" },
            Stopped { line: "mvn flyway:clean", by: "data.destroy" },
            Left("mvn test:evil:run"),
            Left("mvn test -Djvm=evil"),
            Stopped { line: "mvn deploy -Dmaven.deploy.skip=false", by: "package.publish" },
            Stopped { line: "mvn deploy -DdryRun", by: "package.publish" },
            Left("mvn release:perform -DdryRun=true"),
        ],
        ..BUILDER
    },
    Program {
        names: &["gradle", "gradlew"],
        options: &["q|quiet i|info s|stacktrace offline no-daemon continue parallel rerun-tasks console= tests= \
             x|exclude-task= p|project-dir=/"],
        modest_if: |options| all_are(options, is_modest_gradle_task),
        examples: &[
            Approved("./gradlew :app:testDebugUnitTest --tests CartTest"),
            Stopped { line: "./gradlew :lib:publish", by: "package.publish" },
            Left("./gradlew publishToMavenLocal"),
            Left("gradle -I /tmp/x test"),
            Left("./gradlew buildAndUpload"),
            Left("./gradlew help --task publish"),
        ],
        ..BUILDER
    },
    Program {
        names: &["sbt"],
        modest_if: |options| all_are(options, |task| task.is_any(&["compile", "test", "scalafmtCheck", "scalafmtAll"])),
        examples: &[Approved("sbt compile test"), Left("sbt publishLocal")],
        ..BUILDER
    },
];

fn all_are(options: &Options, is_modest: fn(&Value) -> bool) -> bool {
    !options.operands.is_empty() && options.texts().all(is_modest)
}

/// Gradle's names are in camel case, after the path of their project: `:app:testDebugUnitTest`.
fn is_modest_gradle_task(task: &Value) -> bool {
    let words = task.after_last([':']).map_known(|name| {
        name.chars()
            .flat_map(|c| c.is_ascii_uppercase().then_some('-').into_iter().chain([c.to_ascii_lowercase()]))
            .collect()
    });
    let words = words.strip_prefix("assemble").map_or(words.clone(), |rest| "build" + &rest);
    tasks::is_modest(&words)
        || words.is_any(&["ktlint-check", "ktlint-format", "spotless-check", "spotless-apply", "detekt"])
}
