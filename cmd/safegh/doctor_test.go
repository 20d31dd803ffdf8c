package main_test

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

func TestDoctor(t *testing.T) {
	t.Parallel()
	const claude, call = "safegh install claude; ", `echo '{"tool_name":"Read"}' | safegh hook claude`
	file := func(path, text string) func(*machine) { return func(m *machine) { m.write(path, text) } }
	registers := func(command string) string {
		return fmt.Sprintf(`{"hooks":{"PreToolUse":[{"hooks":[{"command":%q}]}]}}`, command)
	}
	codexApproval := func(place, extra string) func(*machine) {
		return func(m *machine) {
			var config string
			for event, rest := range map[string]string{
				"pre_tool_use": `","onFailure":"block`, "user_prompt_submit": " UserPromptSubmit", "session_start": " SessionStart", "stop": " Stop",
			} {
				identity := `{"event_name":"` + event + `","hooks":[{"async":false,"command":"` + binDir + `/safegh hook codex` + rest + `","timeout":10,"type":"command"}]}`
				config += fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = \"sha256:%x\"\n",
					filepath.Join(m.Home, ".codex/hooks.json")+":"+event+":"+place, sha256.Sum256([]byte(identity)))
			}
			m.write("~/.codex/config.toml", config+extra)
		}
	}
	hermesApproval := func(program string) func(*machine) {
		approvals := `{"event":"pre_tool_call","command":"` + program + ` hook hermes"}`
		for _, event := range []string{"pre_llm_call", "on_session_start", "post_llm_call"} {
			approvals += fmt.Sprintf(`,{"event":%q,"command":"%s hook hermes %[1]s"}`, event, program)
		}
		return file("~/.hermes/shell-hooks-allowlist.json", `{"approvals":[`+approvals+`]}`)
	}
	for _, c := range []struct {
		name   string
		setup  func(*machine)
		before string
		fails  bool
		says   []string // see expectText
	}{
		{name: "no agent", says: says("gh version", "mona on github.com", "acme/widgets, may be written", "the defaults", "none was found")},
		{name: "no gh", before: "rm ~/bin/gh", fails: true, says: says("FAIL  gh", "cli.github.com")},
		{name: "no login", setup: func(m *machine) { check(m.t, m.Login(fakegithub.Host, "")) }, fails: true, says: says("FAIL  login", "gh auth login")},
		{name: "bad token", setup: func(m *machine) { check(m.t, m.Login(fakegithub.Host, "stale")) }, fails: true, says: says("no working token")},
		{name: "an App's token", setup: func(m *machine) { check(m.t, m.Login(fakegithub.Host, fakegithub.ActionsToken)) }, says: says("may be written")},
		{name: "GitHub is down", setup: func(m *machine) { m.GitHub.Inject(fakegithub.Fault{Times: fakegithub.Always}) }, fails: true, says: says("Check the network")},
		{name: "no checkout", before: "cd", says: says("note  owner")},
		{name: "a stranger's clone", before: "git remote set-url origin https://github.com/stranger/widgets", fails: true, says: says("can only read", "safegh grant stranger/widgets")},
		{name: "an allowed clone", setup: func(m *machine) { m.policy(`allow = ["stranger"]`) }, before: "git remote set-url origin https://github.com/stranger/widgets", says: says("may be written")},
		{name: "bad policy", setup: func(m *machine) { m.policy("alow = []") }, fails: true, says: says("FAIL  policy", "unknown key")},

		{name: "not registered", before: "mkdir ~/.claude", fails: true, says: says("not registered", "safegh install claude")},
		{name: "broken settings", setup: file("~/.claude/settings.json", "{"), fails: true, says: says("it is not JSON", "!never called")},
		{name: "never called", before: claude + "safegh doctor", says: says("registered in", "trusted", "a test event was denied", "never called")},
		{name: "called", before: claude + call + "; touch -t 202001020304 ~/.local/state/safegh/called-claude", says: says("last called the hook at 2020-01-02 03:04:00", "days ago")},
		{name: "rules are off", setup: func(m *machine) { m.policy("[rules]\nraw-write = \"off\"") }, before: claude, says: says("a test event was denied")},
		{name: "narrow matcher", setup: file("~/.claude/settings.json", strings.Replace(registers("safegh hook claude"), `[{`, `[{"matcher":"Bash",`, 1)), fails: true, says: says("in full, for PreToolUse")},
		{name: "another agent's answer", fails: true, says: says("did not deny a test event"), setup: func(m *machine) {
			m.write("~/bin/safegh-old", "#!/bin/sh\nexec safegh hook gemini PreToolUse\n")
			m.write("~/.claude/settings.json", registers("safegh-old hook claude"))
		}},
		{name: "project", before: "mkdir ~/.claude; safegh install --project", says: says("widgets/.claude/settings.json", "a test event was denied")},
		{name: "a checkout's program is not run", before: "mkdir ~/.claude", fails: true, says: says("so it was not run", "--project"), setup: func(m *machine) {
			m.write("safegh", "#!/bin/sh\ntouch ran\n")
			m.write(".claude/settings.json", registers("./safegh hook claude"))
		}},
		{name: "Claude Code reads a mark", setup: file("~/.claude/settings.json", "\ufeff{\"a\":\"//,}\"}"), before: claude, says: says("trusted")},
		{name: "but no comment", setup: file("~/.claude/settings.json", "{/* c */}"), before: claude, fails: true, says: says("which has a comment")},
		{name: "nor a trailing comma", setup: file("~/.claude/settings.json", `{"a":[1,]}`), before: claude, fails: true, says: says("which has a trailing comma")},
		{name: "Gemini reads a comment", setup: file("~/.gemini/settings.json", "{} // c"), before: "safegh install", says: says("trusted")},
		{name: "but no mark", setup: file("~/.gemini/settings.json", "\ufeff{}"), before: "safegh install", fails: true, says: says("which has a byte order mark")},
		{name: "all hooks off", setup: file(".claude/settings.json", `{"disableAllHooks":true}`), before: claude, fails: true, says: says(`"disableAllHooks" is true`)},
		{name: "all hooks on again", before: claude, says: says("trusted"), setup: func(m *machine) {
			m.write("~/.claude/settings.json", `{"disableAllHooks":true}`)
			m.write(".claude/settings.local.json", `{"disableAllHooks":false}`)
		}},
		{name: "Codex unapproved", before: "safegh install codex", fails: true, says: says("not trusted", "/hooks")},
		{name: "Codex approved", setup: codexApproval("0:0", ""), before: "safegh install", says: says("trusted")},
		{name: "Codex approved elsewhere", setup: codexApproval("1:0", ""), before: "safegh install", fails: true, says: says("/hooks")},
		{name: "Codex approved and since changed", setup: codexApproval("0:0", ""), before: `safegh install; t=$(sed 's/: 10/: 9/' ~/.codex/hooks.json); echo "$t" >~/.codex/hooks.json`, fails: true, says: says("/hooks")},
		{name: "Codex hooks off", setup: codexApproval("0:0", "[features]\nhooks = false"), before: "safegh install", fails: true, says: says(`"features.hooks" is false`)},
		{name: "Hermes approved", setup: hermesApproval(binDir + "/safegh"), before: "safegh install", says: says("trusted")},
		{name: "Hermes approved another", setup: hermesApproval("/old/safegh"), before: "safegh install", fails: true, says: says("Start hermes")},
		{name: "Hermes accepts all", setup: file("~/.hermes/config.yaml", "hooks_auto_accept: true\n"), before: "safegh install", says: says("trusted")},
		{name: "Hermes is told to accept all", before: "export HERMES_ACCEPT_HOOKS=Yes; safegh install hermes", says: says("trusted")},
		{name: "Hermes in safe mode", before: "export HERMES_ACCEPT_HOOKS=1 HERMES_SAFE_MODE=true; safegh install hermes", fails: true, says: says("HERMES_SAFE_MODE")},
		{name: "Gemini hooks off", setup: file("~/.gemini/settings.json", `{"hooksConfig":{"enabled":false}}`), before: "safegh install", fails: true, says: says("hooksConfig.enabled")},
		{name: "Gemini's list", setup: file("~/.gemini/settings.json", `{"hooksConfig":{"disabled":["safegh"]}}`), before: "safegh install", fails: true, says: says("off that list")},
		{name: "Copilot hooks off", setup: file(".github/copilot/settings.json", `{"disableAllHooks":true}`), before: "safegh install copilot", fails: true, says: says("disableAllHooks")},
		{name: "edited plugin", before: `safegh install opencode; f=~/.config/opencode/plugins/safegh.js; t=$(sed '/throw new/d' "$f"); echo "$t" >"$f"`, fails: true, says: says("in full")},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := withoutAgents(t)
			if c.setup != nil {
				c.setup(m)
			}
			r := m.run("{ :\n" + c.before + "\n} >\"$TMPDIR/before\"; safegh doctor")
			expectText(t, r.stdout, append(c.says, "!"+fakegithub.Token)...)
			if (r.code == 1) != c.fails || strings.Contains(r.stdout, "FAIL") != c.fails {
				t.Errorf("want failure: %t\n%s", c.fails, r)
			}
			for _, failure := range strings.Split(r.stdout, "FAIL")[1:] {
				if _, next, _ := strings.Cut(failure, "\n"); !strings.HasPrefix(next, "    ") {
					t.Errorf("no fix for%s", failure)
				}
			}
			expectText(t, m.must("[ ! -e ran ] && safegh log"), "!self-grant")
			if writes := m.arrived(); writes != nil {
				t.Errorf("%v arrived", writes)
			}
		})
	}
}
