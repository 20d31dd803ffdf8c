package install_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/printable"
)

const allAgents = "claude codex opencode hermes gemini copilot cursor"

func homeFile(m *scenario.Machine, name string) string {
	m.T.Helper()
	text, err := os.ReadFile(filepath.Join(m.Home, name))
	scenario.Check(m.T, err)
	return string(text)
}

// settingsTree returns the text of each file in the home folder and the checkout, less safegh's state.
func settingsTree(m *scenario.Machine, withTimes bool) map[string]string {
	tree := map[string]string{}
	scenario.Check(m.T, filepath.WalkDir(filepath.Dir(m.Home), func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.Name() == ".local" || d.Name() == ".git" || d.Name() == "bin" {
			return fs.SkipDir
		}
		text, _ := os.ReadFile(path) // a folder has none
		tree[path] = string(text)
		if info, err := d.Info(); err == nil && withTimes && !d.IsDir() {
			tree[path] += info.ModTime().String()
		}
		return nil
	}))
	return tree
}

func treeIs(m *scenario.Machine, want map[string]string, withTimes bool, when string) {
	m.T.Helper()
	got := settingsTree(m, withTimes)
	paths := maps.Clone(got)
	maps.Copy(paths, want)
	for path := range paths {
		g, there := got[path]
		if w, wanted := want[path]; g != w || there != wanted {
			m.T.Errorf("%s, %s (there: %t) holds\n%s\nwant\n%s", when, path, there, g, w)
		}
	}
}

var usersSettings = map[string]string{
	".claude/settings.json": "\ufeff{\r\n\t// mine\r\n\t\"permissions\": {\"allow\": [\"Bash(safegh log *)\"]},\r\n" +
		"\t\"sandbox\": {\"excludedCommands\": [\"gh:*\", \"ghc\"]},\r\n" +
		"\t\"hooks\": {\"PreToolUse\": [{\"matcher\": \"Bash\", \"hooks\": [{\"type\": \"command\", \"command\": \"other\"}]}]},\r\n}\r\n",
	".codex/hooks.json": `{"description":"mine","hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"other"}]}]}}`,
	".codex/rules/default.rules": "prefix_rule(\n  pattern = [\"gh\", \"pr\", [\"view\", \"list\"]],\n  justification = \"reads (only)\",\n)\n" +
		"prefix_rule(pattern=[\"gh\", \"repo\"], decision=\"forbidden\")\n# prefix_rule(pattern=[\"gh\", \"api\"])\n",
	".config/opencode/opencode.jsonc": "{\n  // mine\n  \"permission\": {\"bash\": \"ask\"}\n}\n",
	".hermes/config.yaml":             "# mine\nmodel:   x\n\nhooks:\n  pre_tool_call:\n  - command: other  # first\n\nlast: 1\n",
	".gemini/settings.json":           "{\n    \"theme\": \"mine\"\n}\n",
	".gemini/policies/safegh.toml":    "[[rule]]\ntoolName = \"mine\"\n",
	".copilot/config.json":            "{}",
	".cursor/hooks.json":              "{\n  \"version\": 1,\n  \"hooks\": {\n    \"stop\": [{\"command\": \"other\"}]\n  }\n}\n",
	".cursor/cli-config.json":         `{"permissions":{"allow":[],"deny":[]}}`,
}

func withUsersSettings(t *testing.T) *scenario.Machine {
	m := scenario.WithoutAgents(t)
	for name, text := range usersSettings {
		m.Write("~/"+name, text)
	}
	return m
}

func TestInstallKeepsTheUsersSettingsAndUninstallRestoresThem(t *testing.T) {
	m := withUsersSettings(t)
	original := settingsTree(m, false)
	for _, line := range []string{"safegh install --dry-run", "safegh --dry-run install"} {
		r := m.Run(line)
		scenario.ExpectText(t, r.String(), "exit 0", "would update", "would create", `+    "hooks": {`, "!no write")
		treeIs(m, original, false, "after a dry run")
	}

	scenario.ExpectText(t, m.Must("safegh install"), "/hooks and approve", "Start hermes in a terminal", "backup: ", "safegh install copilot --allow all")
	scenario.ExpectText(t, homeFile(m, ".claude/settings.json"), "\ufeff{\r\n\t// mine\r\n", `"command": "other"}]}, {"hooks":[{"type":"command"`,
		`/safegh-hook claude","timeout":10,"onFailure":"block"`, `"Bash(safegh pr reply *)"`, "hook claude Stop", "hook claude SessionStart",
		"hook claude UserPromptSubmit", "Bash(safegh handoff *)", "Bash(safegh guard status *)", `["gh:*", "ghc", "safegh:*"]`, "!Bash(safegh *)")
	scenario.ExpectText(t, homeFile(m, ".claude/settings.json.safegh-backup"), usersSettings[".claude/settings.json"])
	scenario.ExpectText(t, homeFile(m, ".codex/hooks.json"), `"other"}]}, {"hooks"`, "!version")
	scenario.ExpectText(t, homeFile(m, ".codex/rules/safegh.rules"), `["safegh", "pr", "reply"]`, `["safegh", "pr", ["view", "list"]]`,
		`["safegh", "repo"], decision="forbidden"`, "!api", `!["safegh"]`)
	scenario.ExpectText(t, homeFile(m, ".config/opencode/opencode.jsonc"), "// mine", "\"*\": \"ask\",\n    \"safegh pr reply *\": \"allow\"")
	scenario.ExpectText(t, homeFile(m, ".hermes/config.yaml"), "model:   x\n\nhooks:", "# first\n  - command: /",
		"hook hermes\n    timeout: 10\n    fail_closed: true\n  pre_llm_call:\n", "post_llm_call\n", "10\n\nlast: 1\n")
	scenario.ExpectText(t, homeFile(m, ".gemini/settings.json"), "\n    \"hooks\": {\n        \"BeforeTool\"", `"timeout": 10000`, "!matcher")
	scenario.ExpectText(t, homeFile(m, ".claude/settings.json"), `"Bash(safegh pr failures *)"`)
	scenario.ExpectText(t, homeFile(m, ".gemini/policies/safegh.toml"), `toolName = "mine"`, `"safegh pr reply",`, `"safegh pr failures",`)
	scenario.ExpectText(t, homeFile(m, ".copilot/hooks/safegh.json"), `"version": 1`, `"bash": "/`, `"timeoutSec": 10`)
	scenario.ExpectText(t, homeFile(m, ".cursor/hooks.json"), "preToolUse", "beforeMCPExecution", `"failClosed": true`)
	scenario.ExpectText(t, homeFile(m, ".cursor/cli-config.json"), "Shell(safegh:pr reply*)")
	m.Must("[ ! -e ~/.cursor/permissions.json ] && [ ! -e ~/.config/opencode/opencode.json ] && [ ! -e ~/.copilot/permissions-config.json ]")

	installed := settingsTree(m, true)
	scenario.ExpectText(t, m.Must("safegh install"), "nothing to change", "!updated")
	scenario.ExpectText(t, m.Must("safegh uninstall --dry-run"), "would delete")
	treeIs(m, installed, true, "after a second install")

	m.Must("safegh uninstall")
	treeIs(m, original, false, "after uninstall")
	scenario.ExpectText(t, m.Must("safegh uninstall"), "nothing to remove")
}

func TestUninstallKeepsLaterEdits(t *testing.T) {
	m := withUsersSettings(t)
	m.Must("safegh install --allow all")
	for name := range usersSettings {
		m.Write("~/"+name, strings.ReplaceAll(homeFile(m, name), "mine", "edited")+"\n")
	}
	m.Must("safegh uninstall")
	for name, text := range usersSettings {
		if got, want := homeFile(m, name), strings.ReplaceAll(text, "mine", "edited")+"\n"; got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func TestUninstallWithoutItsRecordStillRemovesTheHook(t *testing.T) {
	m := scenario.WithoutAgents(t)
	scenario.ExpectText(t, m.Must("safegh install "+allAgents+" && rm -r ~/.local/share && safegh uninstall"), "count as yours")
	scenario.ExpectText(t, m.Run("safegh doctor").Stdout, "not registered", "!registered in")
	scenario.ExpectText(t, homeFile(m, ".claude/settings.json"), "Bash(safegh log *)")
}

func TestAllowAllIsNotNarrowed(t *testing.T) {
	m := withUsersSettings(t)
	m.Write("~/.cursor/permissions.json", `{"terminalAllowlist": ["ls"]}`)
	m.Must("safegh install --allow all")
	for name, rule := range map[string]string{
		".claude/settings.json": "Bash(safegh *)", ".codex/rules/safegh.rules": `["safegh"]`, ".gemini/policies/safegh.toml": `"safegh",`,
		".config/opencode/opencode.jsonc": `"safegh *": "allow"`, ".cursor/cli-config.json": "Shell(safegh)", ".cursor/permissions.json": `"safegh"]`,
	} {
		scenario.ExpectText(t, homeFile(m, name), rule)
	}
	scenario.ExpectText(t, homeFile(m, ".copilot/permissions-config.json"), `füll name/widgets"`, `"safegh"`)
	wide := settingsTree(m, true)
	scenario.ExpectText(t, m.Must("safegh install"), "!--allow all")
	treeIs(m, wide, true, "after a plain install")
}

func TestProjectInstallStaysInTheCheckout(t *testing.T) {
	m := scenario.WithoutAgents(t)
	original := settingsTree(m, false)
	out := m.Must("mkdir sub && cd sub && safegh install --project " + allAgents + " && rm -r ../sub")
	scenario.ExpectText(t, out, "reads no hooks from a project", "ignores a project's policies", "Codex does not trust this project")
	scenario.ExpectText(t, m.Must("git status --short -uall"), ".claude/settings.json", ".codex/hooks.json", ".codex/rules/safegh.rules",
		".opencode/plugins/safegh.js", ".gemini/settings.json", ".github/hooks/safegh.json", ".cursor/hooks.json", "!policies")
	scenario.ExpectText(t, m.Must("[ ! -e ~/.claude ] && safegh uninstall"), "nothing to remove")
	m.Must("safegh uninstall --project")
	treeIs(m, original, false, "after uninstall")
}

func TestUninstallNamesTheProjectsThatRemain(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Must("safegh install claude && safegh install --project claude codex")
	scenario.ExpectText(t, m.Must("cd && safegh uninstall gemini"), "nothing to remove", "!still registers")
	_, command, _ := strings.Cut(m.Must("cd && safegh uninstall"), "This removes it: ")
	scenario.ExpectText(t, command, "widgets' && safegh uninstall --project claude codex\n")
	m.Must("cd; " + command)
	scenario.ExpectText(t, m.Must("safegh uninstall"), "nothing to remove", "!still registers")
}

func TestAHookInClaudesLocalSettingsIsSeen(t *testing.T) {
	const local = ".claude/settings.local.json"
	m := scenario.WithoutAgents(t)
	m.Write(local, `{"model":"mine"}`)
	scenario.ExpectText(t, m.Must("mkdir ~/.claude && safegh uninstall && safegh uninstall --project"), "!local", "!still registers")

	m.Write(local, `{"model":"mine","hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"safegh hook claude"}]}]}}`)
	scenario.ExpectText(t, m.Run("safegh doctor").Stdout, "settings.local.json does not register the hook in full", "a test event was denied", "!not registered")
	scenario.ExpectText(t, m.Must("safegh uninstall"), "still registers")
	scenario.ExpectText(t, m.Must("safegh install claude --project && [ ! -e .claude/settings.json ] && safegh doctor"), "registered in")
	m.Must("safegh uninstall --project")
	scenario.ExpectText(t, checkoutFile(m, local), "mine", "!safegh")
}

func TestAProjectsBackupsCannotBeCommitted(t *testing.T) {
	for _, dir := range []string{".", "../linked"} {
		t.Run(dir, func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			in := "cd " + dir + " && "
			m.Must("git worktree add -q ../linked -b other && " + in + `mkdir .claude && echo '{ }' >.claude/settings.json && echo ours >AGENTS.md`)
			out := m.Must(in + "safegh install --project claude")
			scenario.ExpectText(t, m.Must(in+"git status --short -uall --ignored"), "AGENTS.md", "!backup")
			scenario.ExpectText(t, out, "/safegh-backups/AGENTS.md)")
			const shelf = `"$(git rev-parse --git-dir)"/safegh-backups`
			scenario.ExpectText(t, m.Must(in+"cat "+shelf+"/*"), "ours\n")
			scenario.ExpectText(t, m.Must(in+"safegh uninstall --project >~/out && [ ! -e "+shelf+" ] && cat .claude/settings.json AGENTS.md"), "{ }\nours\n")
		})
	}
}

func TestInstallCases(t *testing.T) {
	t.Parallel()
	const claude, opencode = ".claude/settings.json", ".config/opencode/opencode.json"
	hooks := func(group string) string { return `{"hooks":{"PreToolUse":[` + group + `]}}` }
	for _, c := range []struct {
		name, file, text, line string
		says, holds            []string // see scenario.ExpectText
	}{
		{name: "no agent", line: "safegh install", says: scenario.Says("exit 1", "no coding agent was found")},
		{name: "found on PATH", line: "ln -s sh ~/bin/gemini && safegh install", says: scenario.Says("exit 0", "Gemini CLI", "!Codex")},
		{name: "found by a variable", line: "mkdir ~/c && CODEX_HOME=~/c safegh install", says: scenario.Says("exit 0", "home/c/hooks.json")},
		{name: "unknown agent", line: "safegh install claude vim", says: scenario.Says("exit 1", `"vim" is not one of the agents`, "!created")},
		{name: "bad --allow", line: "safegh install claude --allow some", says: scenario.Says("exit 1", `takes only "all"`)},
		{name: "no checkout", line: "cd && safegh install claude --project", says: scenario.Says("exit 1", "needs a git checkout")},
		{name: "off PATH", line: `s=$(command -v safegh); PATH=~/bin "$s" install claude`, says: scenario.Says("exit 0", "is not on PATH")},
		{name: "a link on PATH is kept", file: claude, text: "{}", line: `ln -s "$(command -v safegh)" ~/bin; PATH=~/bin safegh install`,
			holds: scenario.Says("home/bin/safegh")},
		{name: "at once", file: claude, text: "{}", line: "for i in 1 2 3 4; do safegh install & done; wait; safegh uninstall", says: scenario.Says("!left alone"),
			holds: scenario.Says("{}", "!hooks")},
		{name: "broken file", file: claude, text: `{"hooks": `, line: "safegh install claude gemini",
			says: scenario.Says("exit 1", "left alone: ", "settings.json: it is not JSON: line", "created"), holds: scenario.Says("!safegh")},
		{name: "wrong type", file: ".codex/hooks.json", text: `{"hooks": []}`, line: "safegh install",
			says: scenario.Says("exit 1", `"hooks" is a list`, "!safegh.rules"), holds: scenario.Says("!safegh")},
		{name: "a key that voids Codex's file", file: ".codex/hooks.json", text: `{"version": 1}`, line: "safegh install",
			says: scenario.Says(`because of the key "version"`)},
		{name: "Codex's later hooks move", file: ".codex/hooks.json", text: hooks(`{"hooks":[{"command":"safegh hook codex"},{"command":"other"}]}`),
			line: "safegh uninstall", says: scenario.Says("need approval again"), holds: scenario.Says(hooks(`{"hooks":[{"command":"other"}]}`))},
		{name: "registered by hand", file: claude, text: hooks(`{"matcher":"Bash","hooks":[{"command":"safegh","args":["hook","claude"],"timeout":7}]}`),
			line: "safegh install", holds: scenario.Says(`"matcher":".*"`, `/safegh-hook","args":["claude"],"timeout":7, "onFailure": "block"}]}],`)},
		{name: "and told not to block", file: claude, text: hooks(`{"hooks":[{"command":"safegh hook claude","onFailure":"continue"}]}`),
			line: "safegh install", holds: scenario.Says(`"continue"`, `!"block"`)},
		{name: "by hand for another event", file: ".hermes/config.yaml",
			text: "hooks:\n  post_llm_call:\n  - command: safegh hook hermes\n  pre_tool_call:\n  - command: safegh hook hermes\n",
			line: "safegh install", holds: scenario.Says("hook hermes\n  pre_tool_call:", "hook hermes\n    fail_closed: true\n")},
		{name: "a star matches nothing in Hermes", file: ".hermes/config.yaml", text: "hooks:\n  pre_tool_call:\n  - command: safegh hook hermes\n    matcher: '*'\n",
			line: "safegh install", holds: scenario.Says("matcher: .*\n")},
		{name: "and everything in Claude Code", file: claude, text: hooks(`{"matcher":"*","hooks":[{"command":"safegh hook claude"}]}`), line: "safegh install",
			holds: scenario.Says(`"matcher":"*"`)},
		{name: "Cursor's CLI under XDG_CONFIG_HOME", file: ".config/cursor/cli-config.json", text: `{"permissions":{"deny":["Shell(gh)"]}}`,
			line: "safegh install cursor", holds: scenario.Says("Shell(safegh:pr reply*)", `"Shell(gh)", "Shell(safegh)"`)},
		{name: "or under its own variable", file: "c/cli-config.json", text: "{}", line: "CURSOR_CONFIG_DIR=~/c safegh install cursor",
			holds: scenario.Says("Shell(safegh:pr reply*)")},
		{name: "rules that cannot be read are named", file: ".gemini/policies/mine.toml", text: "[[rule]\n", line: "safegh install",
			says: scenario.Says("exit 0", "cannot be read", "mine.toml: line 1")},
		{name: "a hook that cannot be edited is named", file: ".codex/config.toml", text: "[[hooks.PreToolUse]]\nhooks = [{command = 'safegh hook codex'}]\n",
			line: "safegh uninstall", says: scenario.Says("exit 0", "config.toml still calls")},
		{name: "a shared matcher stays", file: claude, text: hooks(`{"matcher":"Bash","hooks":[{"command":"safegh hook claude"},{"command":"other"}]}`),
			line: "safegh install", holds: scenario.Says(`"matcher":"Bash"`, `"other"}]}, {"hooks"`)},
		{name: "another's hook is not ours", file: claude, text: hooks(`{"hooks":[{"command":"guard hook claude"}]}`), line: "safegh uninstall",
			says: scenario.Says("nothing to remove")},
		{name: "no sandbox exemption unasked", file: claude, text: `{"sandbox":{"excludedCommands":["git"]}}`, line: "safegh install",
			holds: scenario.Says(`["git"]`)},
		{name: "OpenCode allows by default", file: opencode, text: `{"permission":{"edit":"ask"}}`, line: "safegh install", holds: scenario.Says("!safegh")},
		{name: "OpenCode asks for all", file: opencode, text: `{"permission":"ask"}`, line: "safegh install",
			holds: scenario.Says(`{"*":"ask", "bash": {"safegh pr reply *"`)},
		{name: "OpenCode denies safegh", file: opencode, text: `{"permission":{"bash":{"safegh pr *":"deny"}}}`, line: "safegh install",
			holds: scenario.Says("!allow")},
		{name: "OpenCode's project gets rules if it restricts", file: opencode, text: "{}",
			line: `echo '{"permission":"ask"}' >opencode.json; safegh install opencode --project && cat opencode.json`,
			says: scenario.Says(`"safegh pr reply *": "allow"`), holds: scenario.Says("!safegh")},
		{name: "in the file that it has", file: opencode, text: `{"permission":"ask"}`,
			line: `echo '{"permission":"ask"}' >opencode.jsonc; safegh install opencode --project && cat opencode.jsonc`,
			says: scenario.Says("safegh pr reply *", "!opencode.json\n")},
		{name: "and none for the user's sake", file: opencode, text: `{"permission":"ask"}`, line: "safegh install opencode --project",
			says: scenario.Says("exit 0", "!opencode.json")},
		{name: "nor over the user's denial", file: opencode, text: `{"permission":{"bash":{"*":"ask","safegh *":"deny"}}}`,
			line: "safegh install opencode --project && [ ! -e opencode.json ]", says: scenario.Says("exit 0")},
		{name: "OpenCode's rules are broken", file: opencode, text: "{", line: "safegh install",
			says: scenario.Says("exit 1", "opencode.json: it is not JSON", "safegh.js")},
		{name: "another plugin of that name", file: ".config/opencode/plugins/safegh.js", text: "mine", line: "safegh install",
			says: scenario.Says("exit 1", "did not write"), holds: scenario.Says("!spawn")},
		{name: "a dry run shows no token", file: claude, text: `{"env":{"GH_TOKEN":"hunter2"}}`, line: "safegh install --dry-run",
			says: scenario.Says("[masked]", "!hunter2")},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			if c.file != "" {
				m.Write("~/"+c.file, c.text)
			}
			scenario.ExpectText(t, m.Run(c.line).String(), c.says...)
			if c.holds != nil {
				scenario.ExpectText(t, homeFile(m, c.file), c.holds...)
			}
		})
	}
}

func TestEveryAgentFromAnAwkwardFolder(t *testing.T) {
	m := scenario.WithoutAgents(t)
	dir := filepath.Join(m.TempDir, "bin", "José's - 工具")
	m.Must("mkdir -p " + printable.Command(dir) + " && cp " + printable.Command(scenario.BinDir+"/safegh", scenario.BinDir+"/safegh-hook",
		scenario.BinDir+"/safegh-run", dir))
	m.Setenv("PATH", dir+":"+filepath.Join(m.Home, "bin"))
	original := settingsTree(m, false)
	const install = "safegh install --contain " + allAgents + " && safegh install --project " + allAgents
	m.Must(install)
	scenario.ExpectText(t, m.Must(install), "!updated", "!created")
	report := m.Run("safegh doctor").Stdout
	if n := strings.Count(report, "a test event was denied"); n != 13 { // Hermes has no project
		t.Errorf("%d entries deny, want 13:\n%s", n, report)
	}
	scenario.ExpectText(t, report, "shell lines run in safegh-run", "!in full")
	for _, name := range []string{
		".claude/settings.json", ".codex/hooks.json", ".config/opencode/plugins/safegh.js", ".hermes/config.yaml",
		".gemini/settings.json", ".copilot/hooks/safegh.json", ".cursor/hooks.json",
	} {
		scenario.ExpectText(t, m.Must("safegh explain 'rm ~/"+name+"'"), "deny (self-grant)")
	}
	m.Must("safegh uninstall && safegh uninstall --project")
	treeIs(m, original, false, "after uninstall")
}

func TestAMovedProgramIsFoundByDoctorAndFollowedByInstall(t *testing.T) {
	m := scenario.WithoutAgents(t)
	dir := printable.Command(filepath.Join(m.TempDir, `it's "ö" $x`))
	m.Must("mkdir " + dir + ` && cp "$(command -v safegh)" ` + dir + " && " + dir + "/safegh install " + allAgents)
	denials := func() int { return strings.Count(m.Run("safegh doctor").Stdout, "a test event was denied") }
	if n := denials(); n != 7 {
		t.Errorf("%d agents deny from an awkward path, want 7", n)
	}
	scenario.ExpectText(t, homeFile(m, ".claude/settings.json"), "/safegh' hook claude", "!safegh-hook") // which is not beside it
	if m.Must("rm -r " + dir); denials() != 0 {
		t.Error("a program that is gone passes")
	}
	if m.Must("safegh install"); denials() != 7 {
		t.Errorf("after install:\n%s", m.Run("safegh doctor"))
	}
}
