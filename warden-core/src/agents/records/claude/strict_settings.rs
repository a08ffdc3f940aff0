//! The values for which Claude Code passes over a whole settings file, hooks included. It forgives any other.

use serde_json::Value;

use crate::agents::schema::Type::{Count, Either, Flag, List, Null, Number, Object, Text, Texts, With, Word};
use crate::agents::schema::{self, Row};

/// The events that can stop a call. A malformed hook on any other is only left out.
const GATES: &str = "PreToolUse PermissionRequest PreSkillShellCommand";

pub fn misfit(settings: &Value) -> Option<String> {
    schema::misfit(settings, ROWS)
        .or_else(|| schema::misfit_in_hooks(settings, GATES, "command prompt agent http mcp_tool"))
}

const ROWS: &[Row] = &[
    (
        "env permissions modelOverrides skillOverrides worktree enabledPlugins sandbox sandbox.network \
         sandbox.filesystem sandbox.credentials sandbox.ignoreViolations pluginConfigs remote voice autoMode",
        Object,
    ),
    ("permissions.allow permissions.deny permissions.ask sshConfigs allowedChannelPlugins", List),
    (
        "permissions.additionalDirectories fallbackModel availableModels worktree.symlinkDirectories \
         worktree.sparsePaths allowedHttpHookUrls httpHookAllowedEnvVars allowedMcpConfigFlagServers \
         pluginSuggestionMarketplaces sandbox.excludedCommands sandbox.network.allowedDomains \
         sandbox.network.deniedDomains sandbox.network.allowUnixSockets sandbox.filesystem.allowWrite \
         sandbox.filesystem.denyWrite sandbox.filesystem.allowRead sandbox.filesystem.denyRead companyAnnouncements \
         claudeMdExcludes autoMode.allow autoMode.soft_deny autoMode.hard_deny autoMode.environment \
         spinnerVerbs.verbs",
        Texts,
    ),
    (
        "$schema apiKeyHelper customHeadersHelper proxyAuthHelper awsCredentialExport awsAuthRefresh gcpAuthRefresh \
         processWrapper attribution.commit attribution.pr attributionProject model prUrlTemplate otelHeadersHelper \
         outputStyle language advisorModel agent remote.defaultEnvironmentId minimumVersion requiredMinimumVersion \
         requiredMaximumVersion downloadsMirrorUrl plansDirectory timeFormat timeZone autoMemoryDirectory claudeMd \
         pluginTrustMessage statusLine.command fileSuggestion.command modelOverrides.*",
        Text,
    ),
    (
        "respectGitignore wslInheritsWindowsSettings attribution.sessionUrl includeCoAuthoredBy \
         includeGitInstructions permissions.blockReadsOutsideWorkingDirectories \
         permissions.blockWritesOutsideWorkingDirectories permissions.denyInsteadOfPrompting \
         permissions.webFetchAllowRulesSkipAsk disableAllHooks disableReplyCheck workflowKeywordTriggerEnabled \
         bashEditDiffEnabled respondToBashCommands allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp \
         allowNestedModelAccessUnderForceLogin forceRemoteSettingsRefresh sandbox.enabled sandbox.failIfUnavailable \
         sandbox.autoAllowBashIfSandboxed sandbox.allowUnsandboxedCommands sandbox.enableWeakerNestedSandbox \
         sandbox.allowNestedUserNamespaces sandbox.allowNewRepositories sandbox.enableWeakerNetworkIsolation \
         sandbox.allowAppleEvents sandbox.allowManagedExcludedCommandsOnly sandbox.network.allowLocalBinding \
         sandbox.network.allowAllUnixSockets spinnerTipsEnabled syntaxHighlightingDisabled terminalTitleFromRename \
         alwaysThinkingEnabled fastMode promptSuggestionEnabled emojiCompletionEnabled showClearContextOnPlanAccept \
         voice.enabled voice.autoSubmit prefersReducedMotion autoMemoryEnabled autoDreamEnabled \
         showThinkingSummaries verbose autoCompactEnabled precomputeCompactionEnabled idleCompaction \
         switchModelsOnFlag autoScrollEnabled wheelScrollAccelerationEnabled showTurnDuration showMessageTimestamps \
         terminalProgressBarEnabled todoFeatureEnabled inputNeededNotifEnabled agentPushNotifEnabled \
         autoMode.classifyAllShell voiceEnabled statusLine.hideVimModeIndicator",
        Flag,
    ),
    (
        "syncClaudeAiSkills syncClaudeAiPlugins enforceAvailableModels enableAllProjectMcpServers \
         disableClaudeAiConnectors disableBundledSkills disableAgentView disableRemoteControl disableWorkflows \
         disableArtifact enableArtifact enableWorkflows disableSkillShellExecution disableWindowsBashCommandSplit \
         allowManagedHooksOnly allowManagedPermissionRulesOnly allowManagedMcpServersOnly \
         disableCommandPluginSources disableSideloadFlags skipWebFetchPreflight fastModePerSessionOptIn \
         channelsEnabled skipDangerousModePermissionPrompt autoContinueAtUsageLimit fileCheckpointingEnabled \
         remoteControlAtStartup isolatePeerMachines skipAutoPermissionPrompt useAutoModeDuringPlan",
        Either(&[Flag, Null]),
    ),
    ("cleanupPeriodDays skillListingMaxDescChars", Count),
    ("desktopSessionCleanupPeriodDays skillListingBudgetFraction feedbackSurveyRate statusLine.padding", Number),
    ("attribution", Either(&[Object, Flag])),
    ("enabledPlugins.*", Either(&[Flag, Texts])),
    ("enabledMcpjsonServers disabledMcpjsonServers forceLoginOrgUUID", Either(&[Texts, Text])),
    ("strictKnownMarketplaces allowedMarketplaces blockedMarketplaces", Either(&[List, Null])),
    ("statusLine fileSuggestion", With("type command")),
    ("spinnerVerbs", With("mode verbs")),
    ("sandbox.ripgrep", With("command")),
    ("statusLine.type fileSuggestion.type", Word("command")),
    ("permissions.defaultMode", Word("default manual acceptEdits auto bypassPermissions dontAsk plan")),
    ("permissions.disableBypassPermissionsMode permissions.disableAutoMode", Word("disable")),
    ("disableAutoMode", Either(&[Word("disable"), Null])),
    ("disableDeepLinkRegistration", Either(&[Word("disable"), Flag, Null])),
    ("feedbackDrafts", Either(&[Word("notify quiet off"), Null])),
    ("worktree.baseRef", Word("fresh head")),
    ("workflowSizeGuideline", Word("unrestricted small medium large")),
    ("defaultShell", Word("bash powershell")),
    ("parentSettingsBehavior managedSourcesBehavior", Word("first-wins merge")),
    ("spinnerVerbs.mode", Word("append replace")),
    ("autoUpdatesChannel", Word("latest stable rc")),
    ("tui", Word("default fullscreen")),
    ("voice.mode", Word("hold tap")),
    ("daemonColdStart", Word("transient ask")),
    ("defaultView", Word("chat transcript")),
];
