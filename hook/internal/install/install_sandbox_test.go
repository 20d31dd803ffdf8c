package install_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

const (
	claudeSandboxOn = `mkdir -p ~/.claude; echo '{"sandbox": {"enabled": true}}' >~/.claude/settings.json; `
	codexSandboxOn  = `mkdir -p ~/.codex; printf '[sandbox_workspace_write] # mine\nnetwork_access = true\n' >~/.codex/config.toml; `
	hookOnWrite     = `echo '{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Write","tool_input":{"file_path":"'$PWD'/a"},"cwd":"'$PWD'"}' | ` +
		`safegh-hook claude`
	// The released build kept these in the state folder.
	toStateFolder = `mkdir -p ~/.local/state/safegh; mv ~/.local/share/safegh/guard ~/.local/state/safegh/; `
)

func runWithoutAgents(t *testing.T, cases []scenario.Case) {
	t.Parallel()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) { c.Run(scenario.WithoutAgents(t)) })
	}
}

func TestInstallOpensSandboxesToTheStateFolderAlone(t *testing.T) {
	runWithoutAgents(t, []scenario.Case{
		{Name: "Claude Code", Line: claudeSandboxOn + "safegh install claude | grep -v claude.sh && cat ~/.claude/settings.json && " +
			"test -d ~/.local/state/safegh && safegh doctor",
			Says:  scenario.Says("sandbox.filesystem.allowWrite", `/.local/state/safegh"]`, "its sandbox can write the state folder"),
			Omits: scenario.Says("excludedCommands", "UnixSockets", "allowedDomains", ".local/share")},
		{Name: "nothing is switched on", Line: "safegh install claude codex >~/out && cat ~/.claude/settings.json ~/.codex/config.toml ~/.codex/rules/*",
			Says: scenario.Says("allowWrite", "writable_roots", `"reply"`), Omits: scenario.Says(`"enabled"`, "network", "sandbox_mode")},
		{Name: "Codex with a network", Line: codexSandboxOn + "safegh install codex >~/out && cat ~/.codex/config.toml ~/.codex/rules/*",
			Says: scenario.Says("# mine\nwritable_roots = [", "network_access = true"), Omits: scenario.Says("prefix_rule")},
		{Name: "taken back from an edited file", Before: codexSandboxOn + "safegh install codex && echo '# later' >>~/.codex/config.toml",
			Line: "safegh uninstall >~/out && cat ~/.codex/config.toml", Says: scenario.Says("# mine\nnetwork_access = true\n# later\n")},
		{Name: "an own entry stays", Before: codexSandboxOn + `echo "writable_roots = ['~/.local/state']" >>~/.codex/config.toml`,
			Line: "safegh install codex --no-link && safegh uninstall && cat ~/.codex/config.toml",
			Says: scenario.Says("true\nwritable_roots = ['~/.local/state']\n"), Omits: scenario.Says("config.toml")},
		{Name: "a checkout hides no list", Before: codexSandboxOn + `echo "writable_roots = ['/opt']" >>~/.codex/config.toml`,
			Line: "safegh install codex --project --no-link && test ! -e .codex/config.toml", Says: scenario.Says("This adds it: safegh install codex")},
		{Name: "a permission profile", Before: `mkdir -p ~/.codex; echo 'default_permissions = "mine"' >~/.codex/config.toml`,
			Line: "safegh install codex && ! grep writable ~/.codex/config.toml", Says: scenario.Says(`profile "mine"`)},
		{Name: "in a checkout that opens it too", Before: "safegh install claude --project",
			Line: "safegh install claude && grep -q allowWrite ~/.claude/settings.json"},
		{Name: "one folder for state and data", Line: "XDG_DATA_HOME=$XDG_STATE_HOME safegh install claude && ! grep allowWrite ~/.claude/settings.json",
			Says: scenario.Says("is not opened")},
	})
}

func TestDoctorChecksSandboxes(t *testing.T) {
	const opens = `echo '{"sandbox": {"enabled": true, "filesystem": {"allowWrite": ["'$dir'"]}}}' >~/.claude/settings.json; safegh install claude`
	runWithoutAgents(t, []scenario.Case{
		{Name: "a missing key", Before: "safegh install codex; " + codexSandboxOn + "true", Line: "safegh doctor", Code: 1,
			Says: scenario.Says(`"sandbox_workspace_write.writable_roots" in`, "config.toml lacks")},
		{Name: "a checkout's own list", Line: "safegh doctor", Code: 1, Says: scenario.Says("widgets/.codex/config.toml lacks", "install codex --project"),
			Before: codexSandboxOn + "safegh install codex; mkdir .codex; echo 'sandbox_workspace_write.writable_roots = []' >.codex/config.toml"},
		{Name: "the data folder", Before: "mkdir -p ~/.claude; dir='~/.local'; " + opens, Line: "safegh doctor", Code: 1,
			Says: scenario.Says(".local/share/safegh, which is trusted", "narrow")},
		{Name: "the program", Before: "mkdir -p ~/.claude; dir=" + scenario.BinDir + "; " + opens, Line: "safegh doctor", Code: 1,
			Says: scenario.Says("/safegh-hook, which is trusted")},
		{Name: "a folder on the path", Before: claudeSandboxOn + "safegh install claude", Line: "PATH=$PATH:~/.local/state/safegh/bin safegh doctor", Code: 1,
			Says: scenario.Says("Take that folder off PATH")},
	})
}

func TestNothingInTheStateFolderIsTrustedAfterAnInstall(t *testing.T) {
	const frozen = "mkdir -p src; safegh guard freeze src; "
	runWithoutAgents(t, []scenario.Case{
		{Name: "a released mode holds before", Before: frozen + toStateFolder + "true", Line: hookOnWrite, Says: scenario.Says("refused (freeze)")},
		{Name: "and is moved", Before: frozen + toStateFolder + "safegh install claude && rm -r ~/.local/state", Line: hookOnWrite,
			Says: scenario.Says("refused (freeze)")},
		{Name: "a planted mode is not set", Before: "safegh install claude; " + frozen + toStateFolder + "safegh install claude",
			Line: hookOnWrite + "; safegh guard status", Says: scenario.Says("guard: off"), Omits: scenario.Says("refused")},
		{Name: "nor does it lift one", Line: hookOnWrite, Says: scenario.Says("refused (freeze)"),
			Before: "safegh install claude; safegh guard careful; " + toStateFolder + frozen},
		{Name: "a planted receipt", Line: "safegh uninstall", Says: scenario.Says("count as yours"),
			Before: "safegh install claude && mv ~/.local/share/safegh/installed ~/.local/state/safegh/"},
		{Name: "a link for the journal", Before: "safegh install claude; " + frozen + "ln -s ~/victim ~/.local/state/safegh/journal.jsonl",
			Line: hookOnWrite + " && test ! -e ~/victim", Says: scenario.Says("refused (freeze)")},
		{Name: "a link for its lock", Before: "safegh install claude; " + frozen + "ln -s ~/victim ~/.local/state/safegh/journal.jsonl.lock",
			Line: hookOnWrite + " && test ! -e ~/victim", Says: scenario.Says("refused (freeze)")},
		{Name: "a link for the seen IDs", Before: "safegh install claude; ln -s ~/victim ~/.local/state/safegh/seen-ids.v1",
			Line: "safegh pr view 7 --json id && test ! -e ~/victim"},
		{Name: "a pipe for the journal", Setup: plantPipes,
			Line: "safegh issue close 1", Rule: "bad-state", Says: scenario.Says("not a regular file")},
	})
}

func plantPipes(m *scenario.Machine) {
	m.Must("safegh install claude")
	for _, name := range []string{"journal.jsonl", "journal.jsonl.lock"} {
		scenario.Check(m.T, syscall.Mkfifo(filepath.Join(m.Home, ".local/state/safegh", name), 0o600))
	}
}

func TestAProxyThatRefusesGitHubNamesTheSetting(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	t.Cleanup(proxy.Close)
	m := scenario.NewMachine(t)
	scenario.OverHTTPS(m)
	m.Setenv("HTTPS_PROXY", proxy.URL)
	m.Setenv("SANDBOX_RUNTIME", "1")
	for _, line := range []string{
		"safegh issue close 1", "safegh pr threads 7", "safegh pr reply 7 --match nil --body Guarded.",
		"safegh api repos/acme/widgets/issues/1/comments -f body=Guarded.", "safegh api -X PATCH repositories/1/issues/1 -f state=closed",
	} {
		scenario.ExpectText(t, m.Run(line).Stderr, "sandbox.network.allowedDomains", ".claude/settings.json")
	}
}
