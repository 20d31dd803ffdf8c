package doctor_test

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestMain(m *testing.M) { scenario.Main(m) }

func TestDoctor(t *testing.T) {
	t.Parallel()
	const claude, call = "safegh install claude; ", `echo '{"tool_name":"Glob"}' | safegh hook claude`
	file := func(path, text string) func(*scenario.Machine) {
		return func(m *scenario.Machine) { m.Write(path, text) }
	}
	registers := func(command string) string {
		return fmt.Sprintf(`{"hooks":{"PreToolUse":[{"hooks":[{"command":%q}]}]}}`, command)
	}
	codexApproval := func(place, extra string) func(*scenario.Machine) {
		return func(m *scenario.Machine) {
			var config string
			for event, rest := range map[string]string{
				"pre_tool_use": `","onFailure":"block`, "user_prompt_submit": " UserPromptSubmit", "session_start": " SessionStart", "stop": " Stop",
			} {
				identity := `{"event_name":"` + event + `","hooks":[{"async":false,"command":"` +
					scenario.BinDir + `/safegh-hook codex` + rest + `","timeout":10,"type":"command"}]}`
				config += fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = \"sha256:%x\"\n",
					filepath.Join(m.Home, ".codex/hooks.json")+":"+event+":"+place, sha256.Sum256([]byte(identity)))
			}
			m.Write("~/.codex/config.toml", config+extra)
		}
	}
	hermesApproval := func(program string) func(*scenario.Machine) {
		approvals := `{"event":"pre_tool_call","command":"` + program + `-hook hermes"}`
		for _, event := range []string{"pre_llm_call", "on_session_start", "post_llm_call"} {
			approvals += fmt.Sprintf(`,{"event":%q,"command":"%s-hook hermes %[1]s"}`, event, program)
		}
		return file("~/.hermes/shell-hooks-allowlist.json", `{"approvals":[`+approvals+`]}`)
	}
	for _, c := range []struct {
		name   string
		setup  func(*scenario.Machine)
		before string
		fails  bool
		says   []string // see scenario.ExpectText
	}{
		{name: "no agent", says: scenario.Says("gh version", "mona on github.com", "acme/widgets, may be written", "the defaults", "none was found")},
		{name: "no gh", before: "rm ~/bin/gh", fails: true, says: scenario.Says("FAIL  gh", "cli.github.com")},
		{name: "no login", setup: func(m *scenario.Machine) { scenario.Check(m.T, m.Login(fakegithub.Host, "")) }, fails: true,
			says: scenario.Says("FAIL  login", "gh auth login")},
		{name: "bad token", setup: func(m *scenario.Machine) { scenario.Check(m.T, m.Login(fakegithub.Host, "stale")) }, fails: true,
			says: scenario.Says("no working token")},
		{name: "an App's token", setup: func(m *scenario.Machine) { scenario.Check(m.T, m.Login(fakegithub.Host, fakegithub.ActionsToken)) },
			says: scenario.Says("may be written")},
		{name: "GitHub is down", setup: func(m *scenario.Machine) { m.GitHub.Inject(fakegithub.Fault{Times: fakegithub.Always}) }, fails: true,
			says: scenario.Says("Check the network")},
		{name: "no checkout", before: "cd", says: scenario.Says("note  owner")},
		{name: "a stranger's clone", before: "git remote set-url origin https://github.com/stranger/widgets", fails: true,
			says: scenario.Says("can only read", "safegh grant stranger/widgets")},
		{name: "an allowed clone", setup: func(m *scenario.Machine) { m.Policy(`allow = ["stranger"]`) },
			before: "git remote set-url origin https://github.com/stranger/widgets", says: scenario.Says("may be written")},
		{name: "bad policy", setup: func(m *scenario.Machine) { m.Policy("alow = []") }, fails: true, says: scenario.Says("FAIL  policy", "unknown key")},
		{name: "notify as one word", setup: func(m *scenario.Machine) { m.Policy(`notify = ["touch told"]`) }, fails: true,
			says: scenario.Says("FAIL  notify", `"touch told"`, "Each argument is an item")},
		{name: "notify from PATH", setup: func(m *scenario.Machine) { m.Policy(`notify = ["touch", "told"]`) }, says: scenario.Says("!notify ")},
		{name: "notify from home", setup: func(m *scenario.Machine) { m.Policy(`notify = ["bin/gh"]`) }, says: scenario.Says("!notify ")},

		{name: "not registered", before: "mkdir ~/.claude", fails: true, says: scenario.Says("not registered", "safegh install claude")},
		{name: "broken settings", setup: file("~/.claude/settings.json", "{"), fails: true, says: scenario.Says("it is not JSON", "!never called")},
		{name: "never called", before: claude + "safegh doctor", says: scenario.Says("registered in", "trusted", "a test event was denied", "never called")},
		{name: "called", before: claude + call + "; touch -t 202001020304 ~/.local/share/safegh/called-claude",
			says: scenario.Says("last called the hook at 2020-01-02 03:04:00", "days ago")},
		{name: "rules are off", setup: func(m *scenario.Machine) { m.Policy("[rules]\nraw-write = \"off\"") }, before: claude,
			says: scenario.Says("a test event was denied")},
		{name: "narrow matcher", setup: file("~/.claude/settings.json", strings.Replace(registers("safegh hook claude"), `[{`, `[{"matcher":"Bash",`, 1)),
			fails: true, says: scenario.Says("in full, for PreToolUse")},
		{name: "another agent's answer", fails: true, says: scenario.Says("did not deny a test event"), setup: func(m *scenario.Machine) {
			m.Write("~/bin/safegh-old", "#!/bin/sh\nexec safegh hook gemini PreToolUse\n")
			m.Write("~/.claude/settings.json", registers("safegh-old hook claude"))
		}},
		{name: "project", before: "mkdir ~/.claude; safegh install --project", says: scenario.Says("widgets/.claude/settings.json", "a test event was denied")},
		{name: "a checkout's program is not run", before: "mkdir ~/.claude", fails: true, says: scenario.Says("so it was not run", "--project"),
			setup: func(m *scenario.Machine) {
				m.Write("safegh", "#!/bin/sh\ntouch ran\n")
				m.Write(".claude/settings.json", registers("./safegh hook claude"))
			}},
		{name: "Claude Code reads a mark", setup: file("~/.claude/settings.json", "\ufeff{\"a\":\"//,}\"}"), before: claude, says: scenario.Says("trusted")},
		{name: "but no comment", setup: file("~/.claude/settings.json", "{/* c */}"), before: claude, fails: true, says: scenario.Says("which has a comment")},
		{name: "nor a trailing comma", setup: file("~/.claude/settings.json", `{"a":[1,]}`), before: claude, fails: true,
			says: scenario.Says("which has a trailing comma")},
		{name: "Gemini reads a comment", setup: file("~/.gemini/settings.json", "{} // c"), before: "safegh install", says: scenario.Says("trusted")},
		{name: "but no mark", setup: file("~/.gemini/settings.json", "\ufeff{}"), before: "safegh install", fails: true,
			says: scenario.Says("which has a byte order mark")},
		{name: "all hooks off", setup: file(".claude/settings.json", `{"disableAllHooks":true}`), before: claude, fails: true,
			says: scenario.Says(`"disableAllHooks" is true`)},
		{name: "all hooks on again", before: claude, says: scenario.Says("trusted"), setup: func(m *scenario.Machine) {
			m.Write("~/.claude/settings.json", `{"disableAllHooks":true}`)
			m.Write(".claude/settings.local.json", `{"disableAllHooks":false}`)
		}},
		{name: "Codex unapproved", before: "safegh install codex", fails: true, says: scenario.Says("not trusted", "/hooks")},
		{name: "Codex approved", setup: codexApproval("0:0", ""), before: "safegh install", says: scenario.Says("trusted")},
		{name: "Codex approved elsewhere", setup: codexApproval("1:0", ""), before: "safegh install", fails: true, says: scenario.Says("/hooks")},
		{name: "Codex approved and since changed", setup: codexApproval("0:0", ""),
			before: `safegh install; t=$(sed 's/: 10/: 9/' ~/.codex/hooks.json); echo "$t" >~/.codex/hooks.json`, fails: true, says: scenario.Says("/hooks")},
		{name: "Codex hooks off", setup: codexApproval("0:0", "[features]\nhooks = false"), before: "safegh install", fails: true,
			says: scenario.Says(`"features.hooks" is false`)},
		{name: "Hermes approved", setup: hermesApproval(scenario.BinDir + "/safegh"), before: "safegh install", says: scenario.Says("trusted")},
		{name: "Hermes approved another", setup: hermesApproval("/old/safegh"), before: "safegh install", fails: true, says: scenario.Says("Start hermes")},
		{name: "Hermes accepts all", setup: file("~/.hermes/config.yaml", "hooks_auto_accept: true\n"), before: "safegh install", says: scenario.Says("trusted")},
		{name: "Hermes is told to accept all", before: "export HERMES_ACCEPT_HOOKS=Yes; safegh install hermes", says: scenario.Says("trusted")},
		{name: "Hermes in safe mode", before: "export HERMES_ACCEPT_HOOKS=1 HERMES_SAFE_MODE=true; safegh install hermes", fails: true,
			says: scenario.Says("HERMES_SAFE_MODE")},
		{name: "Gemini hooks off", setup: file("~/.gemini/settings.json", `{"hooksConfig":{"enabled":false}}`), before: "safegh install", fails: true,
			says: scenario.Says("hooksConfig.enabled")},
		{name: "Gemini's list", setup: file("~/.gemini/settings.json", `{"hooksConfig":{"disabled":["safegh"]}}`), before: "safegh install", fails: true,
			says: scenario.Says("off that list")},
		{name: "Copilot hooks off", setup: file(".github/copilot/settings.json", `{"disableAllHooks":true}`), before: "safegh install copilot", fails: true,
			says: scenario.Says("disableAllHooks")},
		{name: "edited plugin", before: `safegh install opencode; f=~/.config/opencode/plugins/safegh.js; t=$(sed '/throw new/d' "$f"); echo "$t" >"$f"`, fails: true,
			says: scenario.Says("in full")},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			if c.setup != nil {
				c.setup(m)
			}
			r := m.Run("{ :\n" + c.before + "\n} >\"$TMPDIR/before\"; safegh doctor")
			scenario.ExpectText(t, r.Stdout, append(c.says, "!"+fakegithub.Token)...)
			if (r.Code == 1) != c.fails || strings.Contains(r.Stdout, "FAIL") != c.fails {
				t.Errorf("want failure: %t\n%s", c.fails, r)
			}
			for _, failure := range strings.Split(r.Stdout, "FAIL")[1:] {
				if _, next, _ := strings.Cut(failure, "\n"); !strings.HasPrefix(next, "    ") {
					t.Errorf("no fix for%s", failure)
				}
			}
			scenario.ExpectText(t, m.Must("[ ! -e ran ] && safegh log"), "!self-grant")
			if writes := m.Arrived(); writes != nil {
				t.Errorf("%v arrived", writes)
			}
		})
	}
}

func TestDoctorSaysWhichWritesAnEntryCovers(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Policy("[[writes]]\nafter = 50\nverdict = 'ask'\n[[writes]]\nkinds = ['merge']\nrepos = ['acme/widgets']")
	m.Expect("safegh doctor | grep rules", 0, "all kinds after 50 in an hour = ask", "merge on acme/widgets = deny")
}

func TestDoctorBehindABroker(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Serve(scenario.AllowAcme...)
	m.Expect("safegh install --preset standard && safegh doctor | grep preset", 0, "writes follow the broker's own preset")
	m.Broker.Kill()
	m.Expect("safegh pr view 7", 1, "cannot reach the broker", "safegh doctor")
	m.Expect("safegh api repos/acme/widgets/issues -f title=Crash", 1, "cannot reach the broker", "safegh doctor")
	m.Expect("safegh doctor | grep -A1 FAIL", 0, "Start safegh serve")
}
