package install_test

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestRulesForGhHoldForSafegh(t *testing.T) {
	t.Parallel()
	const (
		claude, codex, gemini = ".claude/settings.json", ".codex/rules/default.rules", ".gemini/policies/mine.toml"
		opencode, told        = ".config/opencode/opencode.json", "now holds for safegh too"
		codexOwn, geminiOwn   = ".codex/rules/safegh.rules", ".gemini/policies/safegh.toml"
	)
	bash := func(rules string) string { return `{"permission":{"bash":{` + rules + `}}}` }
	shell := func(fields string) string { return "[[rule]]\ntoolName = 'run_shell_command'\n" + fields + "\n" }
	for _, c := range []struct {
		name, file, text string
		result           string   // if it is not file
		says, holds      []string // see scenario.ExpectText
	}{
		{name: "Claude Code", file: claude, text: `{"permissions":{"deny":["Bash(gh repo delete *)","Bash(ghc *)","Read(gh)"],"ask":["Bash(gh:*)"]}}`,
			says:  scenario.Says(told + ": Bash(safegh repo delete *)"),
			holds: scenario.Says(`"Read(gh)", "Bash(safegh repo delete *)"]`, `"Bash(gh:*)", "Bash(safegh:*)"]`)},
		{name: "Cursor", file: ".cursor/cli-config.json", text: `{"permissions":{"deny":["Shell(gh:pr merge*)","Shell(rm)"]}}`,
			says: scenario.Says(told), holds: scenario.Says(`"Shell(rm)", "Shell(safegh:pr merge*)"]`)},
		{name: "Hermes", file: ".hermes/config.yaml", text: "approvals:\n  deny:\n  - gh pr merge*\n  - ghost*\n", says: scenario.Says(told),
			holds: scenario.Says("ghost*\n  - safegh pr merge*\nhooks")},

		{name: "Codex", file: codex, result: codexOwn, text: `prefix_rule(pattern=["gh", "pr"])
prefix_rule(
  pattern = ["gh", "pr", # not "close"
    "merge"],
  justification = "decision=allow isn't meant (#1)",
  decision = "prompt",
)
prefix_rule(pattern=[["glab", "gh"], "repo"], decision='forbidden')
prefix_rule(pattern=["git", "gh"], decision="forbidden")
if False:
    prefix_rule(pattern=["gh", "api"])
`, says: scenario.Says(told+`: prefix_rule(pattern=["safegh", "pr", "merge"], decision="prompt")`, "!computes"),
			holds: scenario.Says(`["safegh", "pr"], decision="allow"`, `"merge"], decision="prompt"`, `["safegh", "repo"], decision="forbidden"`, `!"gh"`, "!api")},
		{name: "Codex computes", file: codex, result: codexOwn, text: "for verb in ['merge']:\n  prefix_rule(pattern=['gh', 'pr', verb], decision='forbidden')\n",
			says: scenario.Says("computes a rule"), holds: scenario.Says("!forbidden")},

		{name: "Gemini CLI", file: gemini, result: geminiOwn, text: shell("commandPrefix = ['rm', 'gh pr']\ndecision = 'deny'\npriority = 7") +
			shell("commandPrefix = 'gh pr view'\ndecision = 'allow'\npriority = 8") + shell("commandRegex = '(gh|glab) api .*gh-pages'\ndecision = 'ask_user'\n"+
			"priority = 9"),
			says:  scenario.Says(told + ": deny for safegh pr"),
			holds: scenario.Says("['safegh pr']\ndecision = 'deny'\npriority = 7", "['safegh pr view']", "(safegh|glab) api .*gh-pages", "priority = 0", "!rm")},
		{name: "Gemini CLI allows", file: gemini, result: geminiOwn, text: shell("commandPrefix = 'gh api'\ndecision = 'allow'\npriority = 8") +
			shell("commandRegex = 'gh.*'\ndecision = 'allow'\npriority = 8"),
			says: scenario.Says(told), holds: scenario.Says("['safegh api']", "!safegh.*")},
		{name: "Gemini CLI's rule for safegh stands", file: gemini, result: geminiOwn, text: shell("commandPrefix = 'gh api'\ndecision = 'allow'\npriority = 8") +
			shell("commandPrefix = 'safegh'\ndecision = 'ask_user'\npriority = 1"), holds: scenario.Says("!api")},
		{name: "Gemini CLI's allowed tools", file: ".gemini/settings.json", text: `{"tools":{"allowed":["run_shell_command(gh api)"]}}`,
			holds: scenario.Says("run_shell_command(safegh api)")},
		{name: "Claude Code allows", file: claude, text: `{"permissions":{"allow":["Bash(gh issue:*)","Bash(gh*)","Bash(gh*view)"]}}`,
			says: scenario.Says(told), holds: scenario.Says("Bash(safegh issue:*)", "Bash(safegh *)", "!safegh*", "!safegh *view")},
		{name: "Claude Code allows all of gh, and Grok reads that", file: claude, text: `{"permissions":{"allow":["Bash(gh:*)"]}}`,
			says: scenario.Says(told), holds: scenario.Says("Bash(safegh *)", "!safegh:*")},
		{name: "Claude Code allows gh with no arguments", file: claude, text: `{"permissions":{"allow":["Bash(gh)"]}}`,
			holds: scenario.Says("!Bash(safegh)", "!Bash(safegh *)")},
		{name: "Cursor allows", file: ".cursor/cli-config.json", text: `{"permissions":{"allow":["Shell(gh:issue*)"]}}`,
			holds: scenario.Says("Shell(safegh:issue*)")},
		{name: "Cursor's editor", file: ".cursor/permissions.json", text: `{"terminalAllowlist":["gh issue"]}`, holds: scenario.Says(`"safegh issue"`)},
		{name: "Hermes allows", file: ".hermes/config.yaml", text: "command_allowlist:\n- gh api *\n", holds: scenario.Says("- safegh api *")},
		{name: "Codex allows beside what it computes", file: codex, result: codexOwn,
			text:  "prefix_rule(pattern=['gh'])\nfor verb in ['merge']:\n  prefix_rule(pattern=['gh', 'pr', verb], decision='forbidden')\n",
			holds: scenario.Says(`!["safegh"]`)},
		{name: "OpenCode allows", file: opencode, text: bash(`"*":"ask","gh api *":"allow","* -X *":"deny"`),
			holds: scenario.Says(`"gh api *":"allow", "safegh api *": "allow","* -X *":"deny"`)},
		{name: "OpenCode's wildcard for safegh stands", file: opencode, text: bash(`"*":"ask","safe*":"deny","gh api *":"allow"`),
			holds: scenario.Says("!safegh api")},
		{name: "Gemini CLI's list", file: ".gemini/settings.json", text: `{"tools":{"exclude":["run_shell_command(gh)"]}}`, says: scenario.Says(told),
			holds: scenario.Says("run_shell_command(safegh)")},

		{name: "OpenCode", file: opencode, text: bash(`"gh api *":"allow","gh pr *":"deny","gh pr view *":"allow","* --web":"deny"`), says: scenario.Says(told),
			holds: scenario.Says(`"gh pr *":"deny", "safegh pr *": "deny","gh pr view *":"allow", "safegh pr view *": "allow","* --web":"deny"}`, "!safegh api")},
		{name: "OpenCode's rule for safegh stands", file: opencode, text: bash(`"safegh *":"deny","gh pr *":"ask"`), holds: scenario.Says("!safegh pr")},
		{name: "OpenCode's wildcards have the last word", file: opencode, text: bash(`"*":"ask","* --repo *":"deny"`),
			holds: scenario.Says(`"*":"ask", "safegh pr reply *": "allow",`, `"allow","* --repo *":"deny"}`)},
		{name: "OpenCode denies by default", file: opencode, text: bash(`"*":"deny","git *":"allow"`), says: scenario.Says("no allow rule was added"),
			holds: scenario.Says("!safegh")},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			m.Write("~/"+c.file, c.text)
			original := settingsTree(m, false)
			scenario.ExpectText(t, m.Must("safegh install"), append(c.says, "!does not hold")...)
			if c.result == "" {
				c.result = c.file
			}
			scenario.ExpectText(t, homeFile(m, c.result), c.holds...)
			scenario.ExpectText(t, m.Must("safegh install"), "nothing to change", "!"+told)
			scenario.ExpectText(t, m.Run("safegh doctor").Stdout, "!does not hold")
			m.Must("safegh uninstall")
			treeIs(m, original, false, "after uninstall")
		})
	}
}

func TestDoctorFindsALaterRuleForGhAndItsFixWorks(t *testing.T) {
	t.Parallel()
	const sandbox, forbid = `{"sandbox":{"excludedCommands":["gh *"]}}`, `prefix_rule(pattern=["gh", "repo"], decision="forbidden")`
	for _, c := range []struct{ install, file, text, fix, result, twin string }{
		{"claude", ".claude/settings.json", sandbox, "claude --project", "", `"safegh *"`},
		{"claude", ".claude/settings.local.json", sandbox, "claude --project", "", `"safegh *"`},
		{"claude --project", "~/.claude/settings.json", sandbox, "claude", "", `"safegh *"`},
		{"codex", "~/.codex/rules/a.rules", forbid, "codex", "~/.codex/rules/safegh.rules", "forbidden"},
		{"codex --project", "~/.codex/rules/a.rules", forbid, "codex", "~/.codex/rules/safegh.rules", "forbidden"},
		{"opencode", "opencode.json", `{"permission":{"bash":{"gh *":"ask"}}}`, "opencode --project", "", `"safegh *": "ask"`},
	} {
		t.Run(c.install+" "+c.file, func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			m.Must("safegh install " + c.install)
			m.Write(c.file, c.text)
			scenario.ExpectText(t, m.Run("safegh doctor").Stdout, "does not hold for safegh", "Run: safegh install "+c.fix+"\n")
			if c.install != c.fix { // a checkout's rule never becomes the user's, nor the reverse
				scenario.ExpectText(t, m.Must("safegh install "+c.install), "nothing to change", "safegh install "+c.fix)
			}
			m.Must("safegh install " + c.fix)
			if c.result == "" {
				c.result = c.file
			}
			scenario.ExpectText(t, m.Must("cat "+c.result), c.twin)
			scenario.ExpectText(t, m.Run("safegh doctor").Stdout, "!does not hold")
		})
	}
}

func TestOpenCodesLaterDenialReplacesSafeghsOwnRule(t *testing.T) {
	const config = ".config/opencode/opencode.json"
	m := scenario.WithoutAgents(t)
	m.Write("~/"+config, `{"permission":{"bash":{"*":"ask","ls":"allow"}}}`)
	m.Must("safegh install --allow all")
	m.Write("~/"+config, strings.Replace(homeFile(m, config), `"ls":"allow"`, `"gh *":"deny"`, 1))
	m.Must("safegh install --allow all")
	scenario.ExpectText(t, homeFile(m, config), `"gh *":"deny", "safegh *": "deny"}`, `!"safegh *": "allow"`)
	m.Must("safegh uninstall")
	scenario.ExpectText(t, homeFile(m, config), `{"*":"ask","gh *":"deny"}`)
}

func TestOpenCodesProjectNamesTheUsersRuleThatItCanOverride(t *testing.T) {
	for pattern, named := range map[string]bool{"* --repo *": true, "s*": true, "gh pr *": true, "rm *": false} {
		t.Run(pattern, func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			m.Write("~/.config/opencode/opencode.json", `{"permission":{"bash":{"*":"ask","`+pattern+`":"deny"}}}`)
			m.Write("opencode.json", `{"permission":{"bash":"ask"}}`)
			if out := m.Must("safegh install opencode --project"); strings.Contains(out, "can override") != named {
				t.Errorf("under a denial of %q, want it named: %t\n%s", pattern, named, out)
			}
		})
	}
}

func TestAnAllowsTwinGoesWithItsOriginal(t *testing.T) {
	t.Parallel()
	for file, text := range map[string]string{
		".claude/settings.json":          `{"permissions":{"allow":["Bash(gh api *)"]}}`,
		".config/opencode/opencode.json": `{"permission":{"bash":{"*":"ask","gh api *":"allow"}}}`,
	} {
		t.Run(file, func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			m.Write("~/"+file, text)
			m.Must("safegh install")
			m.Write("~/"+file, strings.Replace(homeFile(m, file), "gh api", "gh run", 1))
			scenario.ExpectText(t, m.Run("safegh doctor").Stdout, "which lacks", "safegh run")
			m.Must("safegh install")
			scenario.ExpectText(t, homeFile(m, file), "safegh run", "safegh pr reply", "!safegh api")
		})
	}
}

func TestAllowsStayWhereTheyAre(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Write("~/.claude/settings.json", `{"permissions":{"allow":["Bash(gh api *)"]}}`)
	m.Write(".claude/settings.local.json", `{"permissions":{"allow":["Bash(gh run *)"]}}`)
	m.Must("safegh install claude --project && safegh install claude")
	scenario.ExpectText(t, m.Must("cat .claude/settings.json"), "!safegh api", "!safegh run")
	scenario.ExpectText(t, m.Must("cat .claude/settings.local.json"), "!safegh api", "safegh run")
	scenario.ExpectText(t, homeFile(m, ".claude/settings.json"), "safegh api", "!safegh run")
}

func TestCopilotsApprovalOfAllOfGhGetsATwin(t *testing.T) {
	const store = ".copilot/permissions-config.json"
	for identifier, want := range map[string]string{"gh:*": "safegh", "gh pr": "!safegh"} {
		t.Run(identifier, func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			root := strings.TrimSpace(m.Must("pwd -P"))
			m.Write("~/"+store, `{"locations":{"`+root+`":{"tool_approvals":[{"kind":"commands","commandIdentifiers":["`+identifier+`"]}]}}}`)
			m.Must("safegh install copilot")
			scenario.ExpectText(t, homeFile(m, store), strings.Replace(want, "safegh", `"safegh"`, 1))
		})
	}
}
