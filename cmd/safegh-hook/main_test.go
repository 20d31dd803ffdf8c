package main_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/lock"
)

func TestMain(m *testing.M) { scenario.Main(m) }

func TestItLinksNothingHeavy(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	scenario.Check(t, err)
	heavy := regexp.MustCompile(`^net$|^net/http|^crypto/tls|go-gh/v2/pkg/(api|auth|config)|cobra|yaml|go-github|githubv4|goldmark|dbus|gojq|` +
		`safegh/(owners|ghwrap|review|hook/internal/(install|settings))`)
	for _, path := range strings.Fields(string(out)) {
		if heavy.MatchString(path) {
			t.Errorf("it links %s, which every tool call would wait for; a rule gets such things through its Lookups", path)
		}
	}
}

// sends starts a line that pipes Claude Code's event for a command into a hook.
func sends(command string) string {
	return `echo '{"session_id": "s", "tool_name": "Bash", "tool_input": {"command": "` + command + `"}}' | `
}

func TestItAnswersAsSafeghDoes(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Must("gh alias set bye 'issue close' && gh alias set look 'issue view'")
	for command, want := range map[string]string{
		"git status":                   "",
		"gh look 1":                    "",
		"git push origin HEAD:master":  "",
		"gh issue close 1":             "(raw-write)",
		"gh bye 1":                     "(raw-write)",
		"git push origin HEAD:release": "its rules on GitHub forbid",
		"safegh uninstall":             "(self-grant)",
		"curl -X POST https://api.github.com/user/repos": "(raw-write)",
	} {
		for _, agent := range []string{"claude", "cursor"} {
			small, whole := m.Must(sends(command)+"safegh-hook "+agent), m.Must(sends(command)+"safegh hook "+agent)
			if small != whole || !strings.Contains(small, want) || strings.Contains(small, "deny") != (want != "") {
				t.Errorf("%s, %s: want %q\nsafegh-hook: %s\nsafegh hook: %s", agent, command, want, small, whole)
			}
		}
	}
}

func TestCases(t *testing.T) {
	const (
		alone = `mkdir ~/alone; cp "$(command -v safegh-hook)" ~/alone; `
		bare  = `git clone -q --bare . ~/bare.git; git -C ~/bare.git remote set-url origin https://github.com/acme/widgets.git`
		grok  = `echo '{"hookEventName": "pre_tool_use", "toolName": "run_terminal_command", "toolInput": {"command": "gh issue close 1"}}' | `
	)
	// A push needs the network, and a command that gh lacks needs its aliases.
	push, log, silent := sends("git push origin HEAD:master"), sends("safegh log"), scenario.Prints("")
	scenario.Run(t, []scenario.Case{
		{Name: "Grok", Line: grok + "safegh-hook claude", Says: scenario.Says(`{"decision":"deny"`, "(raw-write)")},
		{Name: "Cursor has no opinion", Line: sends("ls") + "safegh-hook cursor", Then: scenario.Prints("{}\n")},
		{Name: "the usual call needs no safegh", Before: alone, Line: sends("ls >out") + "PATH= ~/alone/safegh-hook claude", Then: silent},
		{Name: "no safegh to hand over to", Before: alone, Line: push + "PATH= ~/alone/safegh-hook claude",
			Says: scenario.Says(`"deny"`, "(hook-error)", "safegh is neither beside")},
		{Name: "a safegh that fails", Before: alone + `printf '#!/bin/sh\nexit 1' >~/alone/safegh; chmod +x ~/alone/safegh`,
			Line: push + "~/alone/safegh-hook claude", Says: scenario.Says(`"deny"`, "exit status 1")},
		{Name: "a session starts without safegh", Before: alone, Line: "echo {} | PATH= ~/alone/safegh-hook claude SessionStart", Then: silent},
		{Name: "a handed-over call counts once", Before: "safegh guard full --cap 2",
			Line: log + "safegh-hook claude; " + log + "safegh-hook claude; echo third; " + log + "safegh-hook claude | grep -o call-cap",
			Then: scenario.Prints("third\ncall-cap\n")},
		{Name: "and is journalled once", Line: sends("git push -f") + "safegh-hook claude >out; safegh log | grep -c force-push", Then: scenario.Prints("1\n")},
		{Name: "safegh-run lets it by", Line: sends("ls") + `safegh-run -c "safegh-hook claude" && test ! -e ~/.local/share/safegh/bin`},
		{Name: "no TMPDIR", Before: "safegh guard full", Line: log + "TMPDIR=~/gone safegh-hook claude", Then: silent},
		{Name: "a bare repository's own remote", Before: bare, Line: "cd ~/bare.git; " + sends("git push origin main:topic") + "safegh-hook claude", Then: silent},
		{Name: "a bare repository's protected branch", Before: bare,
			Line: "cd; " + sends("git -C bare.git push origin main:release") + "safegh-hook claude", Says: scenario.Says("its rules on GitHub forbid")},
		{Name: "doctor in a bare repository", Before: bare, Line: "cd ~/bare.git; safegh doctor; true", Says: scenario.Says("acme/widgets, may be written")},
		{Name: "no project in a bare repository", Before: bare, Line: "cd ~/bare.git; safegh install --project", Code: 1, Says: scenario.Says("no working tree")},
		{Line: "safegh-hook clod </dev/null", Code: 2, Says: scenario.Says(`"clod" is not one of the agents`)},
		{Line: "safegh-hook", Code: 2, Says: scenario.Says("usage")},
		{Line: "safegh-hook --version", Says: scenario.Says("safegh-hook version ")},
	})
}

func TestItAnswersWhileAnotherHoldsTheLocks(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Must("safegh guard full && " + sends("gh pr close 7") + "safegh-hook claude")
	state := filepath.Join(m.Home, ".local/state/safegh")
	locks, _ := filepath.Glob(state + "/*.lock")
	locks = append(locks, filepath.Join(m.Home, ".local/share/safegh/sessions.lock"))
	for _, path := range append(locks, state+"/journal.jsonl") {
		held, err := lock.Take(t.Context(), path, time.Minute)
		scenario.Check(t, err)
		defer held.Close()
	}
	// Past its deadline it would say hook-error, and not the cause.
	scenario.ExpectText(t, m.Must(sends("ls")+"safegh-hook claude"), `"deny"`, "(call-cap)", "holds the lock")
}
