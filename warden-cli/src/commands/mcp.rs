use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use warden_core::workflow::{CheckOptions, CommitOptions, VerbError, Workflow};
use warden_core::{Guard, Request};

use super::verbs::{Outcome, Report, sync_step};

/// A name, a JSON type and what it means.
type Parameter = (&'static str, &'static str, &'static str);

const DIR: Parameter = ("dir", "string", "A folder in the repository. By default, the server's own.");
const TOOLS: [(&str, &str, &[Parameter]); 5] = [
    (
        "commit",
        "Stage the work tree and commit it. Refuses strays, protected branches and conflicts.",
        &[
            ("message", "string", "Without one, a conventional message is made from the changed paths."),
            ("staged", "boolean", "Take the index as it is, and stage nothing."),
        ],
    ),
    (
        "push",
        "Push the current branch and set its upstream. Never a protected branch.",
        &[("force", "boolean", "With a lease, and never over a commit that this branch has not had.")],
    ),
    (
        "sync",
        "Fetch and rebase onto the base branch. On a conflict, list the files and leave the rebase under way.",
        &[
            ("base", "string", "The branch of origin to rebase onto."),
            ("continue", "boolean", "Go on once the conflicts are resolved and staged."),
            ("abort", "boolean", "Put the branch back as it was."),
        ],
    ),
    (
        "check",
        "Run the checks of .warden/check.yml. Only failures have output.",
        &[("name", "string", "One check. Without a name, all run.")],
    ),
    (
        "explain",
        "Say what a shell line would do and whether it would be stopped. Nothing is run.",
        &[("command", "string", "The line.")],
    ),
];

/// Serve commit, push, sync, check and explain as MCP tools on stdin and stdout
#[derive(clap::Args, Clone)]
pub struct Mcp {}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Arguments {
    dir: Option<String>,
    message: Option<String>,
    staged: bool,
    force: bool,
    base: Option<String>,
    r#continue: bool,
    abort: bool,
    name: Option<String>,
    command: Option<String>,
}

impl Mcp {
    pub fn run(self) -> io::Result<u8> {
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let service = self.serve(rmcp::transport::stdio()).await.map_err(io::Error::other)?;
            service.waiting().await.map(|_| 0).map_err(io::Error::other)
        })
    }
}

fn call(tool: &str, arguments: Map<String, Value>, interrupted: Arc<AtomicBool>) -> Result<Outcome, VerbError> {
    let arguments: Arguments = serde_json::from_value(arguments.into())
        .map_err(|cause| VerbError::Failed(format!("bad arguments: {cause}")))?;
    let given = |text: Option<String>| text.filter(|text| !text.is_empty());
    let folder = given(arguments.dir).unwrap_or_else(|| ".".into());
    let workflow = || Ok::<_, VerbError>(Workflow::new(Guard::new(), &folder)?.interrupted_by(interrupted));
    let run = || {
        Ok::<_, VerbError>(match tool {
            "commit" => workflow()?
                .commit(&CommitOptions { message: arguments.message, staged: arguments.staged, ..Default::default() })?
                .outcome(),
            "push" => workflow()?.push(arguments.force)?.outcome(),
            "sync" => {
                workflow()?.sync(&sync_step(given(arguments.base), arguments.r#continue, arguments.abort))?.outcome()
            }
            "check" => {
                workflow()?.check(&CheckOptions { name: given(arguments.name), clean: false }, |_| {})?.outcome()
            }
            _ => {
                let line =
                    arguments.command.ok_or_else(|| VerbError::Failed("bad arguments: `command` is missing".into()))?;
                super::require_folder(folder.as_ref()).map_err(|cause| VerbError::Failed(cause.to_string()))?;
                Outcome {
                    json: json!(Guard::new().explain(&Request::command(line).cwd(&folder))),
                    text: String::new(),
                    exit_code: 0,
                }
            }
        })
    };
    let result = run();
    if tool != "explain" {
        let text = result.as_ref().map_or_else(ToString::to_string, |outcome| outcome.text.clone());
        Guard::new().log_verb(folder.as_ref(), &format!("warden mcp {tool}"), text.lines().next().unwrap_or_default());
    }
    result
}

impl ServerHandler for Mcp {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("warden", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tool = |(name, description, parameters): (&'static str, &'static str, &[Parameter])| {
            let described =
                |(name, kind, meaning): &Parameter| ((*name).to_owned(), json!({"type": kind, "description": meaning}));
            let properties: Map<_, _> = parameters.iter().chain([&DIR]).map(described).collect();
            let required = json!(properties.keys().filter(|name| *name == "command").collect::<Vec<_>>());
            let schema = [("type", "object".into()), ("required", required), ("properties", properties.into())];
            Tool::new(
                name,
                description,
                schema.into_iter().map(|(key, value)| (key.to_owned(), value)).collect::<Map<_, _>>(),
            )
        };
        Ok(ListToolsResult::with_all_items(TOOLS.map(tool).into()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !TOOLS.iter().any(|tool| tool.0 == request.name) {
            return Err(ErrorData::invalid_params(format!("there is no tool {}", request.name), None));
        }
        let interrupted = Arc::new(AtomicBool::new(false));
        let flag = interrupted.clone();
        let work =
            tokio::task::spawn_blocking(move || call(&request.name, request.arguments.unwrap_or_default(), flag));
        let result = context.ct.run_until_cancelled(work).await;
        interrupted.store(true, Ordering::Relaxed);
        // A failed check or a conflict is an answer. Only a verb that could not do its work is an error.
        Ok(match result.and_then(Result::ok).unwrap_or(Err(VerbError::Interrupted)) {
            Ok(outcome) => CallToolResult::structured(outcome.json),
            Err(error) => CallToolResult::structured_error(Outcome::of_error(&error).json),
        }
        .into())
    }
}
