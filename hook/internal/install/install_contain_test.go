package install_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

const prefixVariable = "CLAUDE_CODE_SHELL_PREFIX"

func prefixSetting(prefix string) string {
	return `{"env":{"` + prefixVariable + `":"` + prefix + `"}}`
}

func shellPrefix(m *scenario.Machine, file string) string {
	m.T.Helper()
	var settings struct{ Env map[string]string }
	scenario.Check(m.T, json.Unmarshal([]byte(m.Must("cat "+file)), &settings))
	return settings.Env[prefixVariable]
}

func TestContainKeepsTheUsersPrefixAndUninstallPutsItBack(t *testing.T) {
	t.Parallel()
	const user, project, local = "~/.claude/settings.json", ".claude/settings.json", ".claude/settings.local.json"
	const own, via = "/opt/my log --all", " --via=/opt/my%20log%20--all"
	type files map[string]string
	for _, c := range []struct {
		name                    string
		files                   files
		variable, flag, in, got string
	}{
		{name: "none", files: files{user: `{"z":1}`}, in: user},
		{name: "in the settings", files: files{user: prefixSetting(own)}, variable: "/hidden", in: user, got: via},
		{name: "in the environment", files: files{user: `{"z":1}`}, variable: own, in: user, got: via},
		{name: "from inside a contained session", files: files{user: `{"z":1}`}, variable: "/old/safegh-run" + via, in: user, got: via},
		{name: "the checkout's is not the user's", files: files{user: `{"z":1}`, project: prefixSetting(own)}, variable: own, in: user},
		{name: "a local one", files: files{local: prefixSetting(own)}, flag: " --project", in: local, got: via},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			for name, text := range c.files {
				m.Write(name, text)
			}
			m.Setenv(prefixVariable, c.variable)
			original, install := settingsTree(m, false), "safegh install claude"+c.flag
			m.Must(install + " --contain")
			if got, want := shellPrefix(m, c.in), scenario.BinDir+"/safegh-run"+c.got; got != want {
				t.Errorf("the prefix is %q, want %q", got, want)
			}
			installed := settingsTree(m, true)
			m.Must(install + " --contain && " + install + " && " + prefixVariable + "= " + install + " --contain")
			treeIs(m, installed, true, "after more installs")
			m.Must("safegh uninstall" + c.flag)
			treeIs(m, original, false, "after uninstall")

			m.Must(install + " --contain && echo >>" + c.in + " && safegh uninstall" + c.flag)
			if got := m.Must("cat " + c.in); strings.TrimSpace(got) != c.files[c.in] {
				t.Errorf("after an edit, uninstall left %s", got)
			}
		})
	}
}

func TestOnlyContainRegistersTheEndOfASession(t *testing.T) {
	ends := map[string]string{
		".claude/settings.json":              "claude SessionEnd\",\n            \"timeout\": 10\n",
		".codex/hooks.json":                  "codex SessionEnd\",\n            \"timeout\": 3\n",
		".gemini/settings.json":              "gemini SessionEnd\",\n            \"timeout\": 10000\n",
		".copilot/hooks/safegh.json":         "copilot sessionEnd",
		".cursor/hooks.json":                 "cursor sessionEnd",
		".hermes/config.yaml":                "hermes on_session_finalize",
		".config/opencode/plugins/safegh.js": `"dispose"]`,
	}
	m := scenario.WithoutAgents(t)
	m.Must("safegh install " + allAgents)
	for file, end := range ends {
		scenario.ExpectText(t, homeFile(m, file), "!"+end, "!"+prefixVariable)
	}
	m.Must("safegh install --contain && safegh install")
	for file, end := range ends {
		scenario.ExpectText(t, homeFile(m, file), end)
	}
	scenario.ExpectText(t, m.Run("safegh doctor").Stdout, "!in full")
}

func TestContainCases(t *testing.T) {
	t.Parallel()
	const (
		contain = "safegh install claude --contain >~/out; "
		copied  = `mkdir ~/a; cp "$(command -v safegh)" "$(command -v safegh-run)" ~/a; ~/a/` + contain + "rm -r ~/a; "
		flagged = contain + `sed 's|safegh-run"|safegh-run -c"|' ~/.claude/settings.json >~/new; mv ~/new ~/.claude/settings.json; `
		alone   = `cp "$(command -v safegh)" ~/bin; PATH=~/bin; `
	)
	hide := "mkdir .claude; echo '" + prefixSetting("/opt/log") + "' >.claude/settings.local.json; "
	for _, c := range []struct {
		name, line string
		says       []string // see scenario.ExpectText
	}{
		{"the mechanism", "safegh doctor", scenario.Says("exit 0", "safegh-run uses an rlimit", "caps neither memory nor root", "!--contain")},
		{"not asked for", "safegh install claude; safegh doctor", scenario.Says("exit 0", "do not run in safegh-run", "safegh install --contain")},
		{"in force", contain + "safegh doctor", scenario.Says("exit 0", "ok    contain   Claude Code's shell lines run in")},
		{"a prefix with a flag stops MCP servers", prefixVariable + "=/opt/log " + contain + "cat ~/out; safegh doctor",
			scenario.Says("exit 0", "note  contain   Claude Code cannot start stdio MCP servers", "safegh-run -- claude")},
		{"as one with -c does", flagged + "safegh doctor", scenario.Says("exit 0", "shell lines run in", "cannot start stdio MCP", "claude --contain")},
		{"until it is renewed", flagged + contain + "safegh doctor", scenario.Says("exit 0", "shell lines run in", "!stdio MCP")},
		{"hidden", hide + contain + "cat ~/out; safegh doctor", scenario.Says("exit 1", "not contained in this checkout", "FAIL  contain", "--contain --project")},
		{"and mended", hide + contain + "safegh install claude --contain --project; safegh doctor", scenario.Says("exit 0", "/opt/log, now runs inside")},
		{"safegh-run has moved", copied + "safegh doctor", scenario.Says("exit 1", "a safegh-run that is gone")},
		{"and is followed", copied + "safegh install; safegh doctor", scenario.Says("exit 0")},
		{"and can be removed", copied + "safegh install >~/out; echo >>~/.claude/settings.json; safegh uninstall >~/out; [ ! -e ~/.claude/settings.json ]",
			scenario.Says("exit 0")},
		{"no safegh-run", alone + "safegh install claude --contain", scenario.Says("exit 1", "safegh-run is neither beside", "!created")},
		{"which a plain install does not need", alone + "safegh install claude; safegh doctor", scenario.Says("exit 0", "nothing caps a command")},
		{"no record", "mkdir ~/.claude; echo '" + prefixSetting("/opt/log") + "' >~/.claude/settings.json; " + contain +
			"rm -r ~/.local/share; safegh uninstall >~/out; cat ~/.claude/settings.json", scenario.Says(`"/opt/log"`, "!safegh-run")},
	} {
		t.Run(c.name, func(t *testing.T) { scenario.ExpectText(t, scenario.WithoutAgents(t).Run(c.line).String(), c.says...) })
	}
}
