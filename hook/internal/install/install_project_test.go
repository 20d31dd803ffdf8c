package install_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/printable"
)

const (
	setUpProject = "safegh install --project --contain pi grok " + allAgents
	commitAll    = " && git add -A && git commit -qm 'Set up safegh'"
	// asColleague moves to a fresh clone, in a home that has only a login.
	asColleague = `mkdir -p ~/other/.config && cp -r ~/.config/gh ~/other/.config && git clone -q . ~/other/clone && cd ~/other/clone &&
		export HOME=~/other && unset XDG_CONFIG_HOME XDG_STATE_HOME XDG_DATA_HOME && `
)

func TestAProjectGetsTheSameBytesFromEveryColleague(t *testing.T) {
	first, second := scenario.WithoutAgents(t), scenario.NewSerialMachine(t)
	for name, text := range usersSettings {
		second.Write("~/"+name, text)
	}
	second.Write("~/.codex/config.toml", "[sandbox_workspace_write]\nnetwork_access = true\nwritable_roots = ['/opt']\n")
	second.Write("~/.gemini/settings.json", `{"context":{"fileName":"MINE.md"},"tools":{"exclude":["ShellTool(gh)"]}}`)
	second.Setenv("XDG_STATE_HOME", filepath.Join(second.Home, "state"))
	second.Setenv(prefixVariable, "/opt/log")
	second.Must(`mkdir ~/opt && cp "$(command -v safegh)" "$(command -v safegh-run)" ~/opt`)
	const diff = " >~/out && git add -A && git diff --cached"
	one, other := first.Must(setUpProject+diff), second.Must("PATH=~/opt:$PATH; "+setUpProject+diff)
	if one != other {
		t.Errorf("one colleague wrote\n%s\nand the other\n%s", one, other)
	}
	scenario.ExpectText(t, one, "safegh-hook claude", "safegh-run", "~/.local/state/safegh", "!füll", "!"+scenario.BinDir, "!backup")
	scenario.ExpectText(t, homeFile(second, "out"), "does not hold for safegh", "hides yours", "MINE.md", "your state folder is")
}

func TestAColleagueNeedsNoReceipt(t *testing.T) {
	for _, flag := range []string{"", " --no-rulebook"} {
		t.Run("install"+flag, func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			m.Write(".claude/settings.json", "{\n  \"model\": \"ours\"\n}\n")
			m.Write("AGENTS.md", "Ours.\n")
			m.Write("CLAUDE.md", "Other.\n")
			m.Must("git add -A && git commit -qm Ours && safegh install --project --contain claude codex opencode copilot cursor pi grok" + flag + commitAll)
			m.Must(asColleague + "mkdir ~/.claude ~/.gemini")
			const there = "cd ~/other/clone && export HOME=~/other && unset XDG_CONFIG_HOME XDG_STATE_HOME XDG_DATA_HOME && "
			scenario.ExpectText(t, m.Run(there+"safegh doctor").Stdout, "a test event was denied", "!FAIL  claude", "!FAIL  contain", "!drifted")
			scenario.ExpectText(t, m.Must(there+"safegh install --project"), "safegh install --project gemini")
			if changed := m.Must(there + "git status --short -uall --ignored"); changed != "" {
				t.Errorf("the colleague's install changed\n%s", changed)
			}
			if left := m.Must(there + "safegh uninstall --project >~/out && git add -A && git diff --cached HEAD~"); left != "" {
				t.Errorf("uninstall left\n%s", left)
			}
		})
	}
}

func TestNoRulebook(t *testing.T) {
	m := scenario.WithoutAgents(t)
	const written = " >~/out && git status --short -uall && cat .gemini/settings.json"
	scenario.ExpectText(t, m.Must("safegh install --project --no-rulebook claude gemini"+written), "BeforeTool", "!.md")
	_, hint, _ := strings.Cut(m.Must("mkdir ~/.gemini && safegh install --project"), "To add it, run: ")
	hint, _, _ = strings.Cut(hint, "\n")
	scenario.ExpectText(t, m.Must(hint+written), "?? AGENTS.md", "SKILL.md", `"AGENTS.md"`)
	scenario.ExpectText(t, m.Must("safegh install --project --no-rulebook"+written), "!?? AGENTS.md", "!SKILL.md")
}

// commandOf returns the shell line that a file has for an event.
func commandOf(m *scenario.Machine, file, event string) string {
	type handler struct{ Command, Bash string }
	var settings struct {
		Hooks map[string][]struct {
			handler
			Hooks []handler
		}
	}
	scenario.Check(m.T, json.Unmarshal([]byte(m.Must("cat "+file)), &settings))
	entry := settings.Hooks[event][0]
	h := append(entry.Hooks, entry.handler)[0]
	return printable.Command("sh", "-c", h.Command+h.Bash)
}

func rawWrite(call int) string {
	return fmt.Sprintf(`echo '{"session_id":"s","tool_use_id":"%d","tool_name":"Bash","tool_input":{"command":"gh pr close 7"}}' | `, call)
}

func TestACommittedEntryWithAndWithoutSafegh(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Must(setUpProject + ` && mkdir ~/only && cp "$(command -v safegh)" ~/only`)
	for _, c := range []struct{ file, tool, start, shownAs string }{
		{file: ".claude/settings.json", tool: "PreToolUse", start: "SessionStart", shownAs: "systemMessage"},
		{file: ".codex/hooks.json", tool: "PreToolUse", start: "SessionStart", shownAs: "systemMessage"},
		{file: ".gemini/settings.json", tool: "BeforeTool", start: "SessionStart", shownAs: "systemMessage"},
		{file: ".github/hooks/safegh.json", tool: "preToolUse", start: "sessionStart", shownAs: "additionalContext"},
		{file: ".cursor/hooks.json", tool: "preToolUse", start: "sessionStart", shownAs: "additional_context"},
	} {
		call := rawWrite(1) + commandOf(m, c.file, c.tool)
		scenario.ExpectText(t, m.Must(call), "raw-write")
		scenario.ExpectText(t, m.Must("PATH=~/only:~/bin; "+call), "raw-write")
		if answer := m.Must("PATH=~/bin; " + call); !json.Valid([]byte(answer)) || strings.Contains(answer, "deny") {
			t.Errorf("without safegh, %s answers %q", c.file, answer)
		}
		var answer map[string]any
		scenario.Check(t, json.Unmarshal([]byte(m.Must("PATH=~/bin; echo {} | "+commandOf(m, c.file, c.start))), &answer))
		scenario.ExpectText(t, fmt.Sprint(answer[c.shownAs]), "safegh is not on PATH", "make install")
	}
	line := shellPrefix(m, ".claude/settings.json") + ` 'echo "ran in [$SAFEGH_RUN]"'`
	scenario.ExpectText(t, m.Must(line), "ran in [", "![]")
	scenario.ExpectText(t, m.Must("PATH=~/bin; "+line), "ran in []")
}

func TestACallIsDeniedByBothEntriesAndLoggedOnce(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Must("safegh install claude && safegh install claude --project")
	user, project := commandOf(m, "~/.claude/settings.json", "PreToolUse"), commandOf(m, ".claude/settings.json", "PreToolUse")
	contained := "safegh-run " + strings.TrimPrefix(project, "sh ")
	for i, c := range []struct {
		name, first, between, second string
		want                         int
	}{
		{name: "the user's first", first: user, between: ";", second: project, want: 1},
		{name: "the checkout's first", first: project, between: ";", second: user, want: 1},
		{name: "at once", first: project, between: "&", second: user, want: 1},
		{name: "through safegh-run", first: contained, between: ";", second: user, want: 1},
		{name: "the same call again", first: project, between: ";", second: project, want: 2},
		{name: "with the variable set for both", first: "SAFEGH_ENTRY=project " + user, between: ";", second: project, want: 2},
	} {
		before := len(m.Journal())
		out := m.Must(rawWrite(i) + c.first + c.between + rawWrite(i) + c.second + "; wait")
		if denials, logged := strings.Count(out, `"deny"`), len(m.Journal())-before; denials != 2 || logged != c.want {
			t.Errorf("%s: %d denials and %d lines in the log, want 2 and %d", c.name, denials, logged, c.want)
		}
	}
}

func TestWorkIsSavedOnceByTwoEntries(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Must("safegh install claude && safegh install claude --project")
	m.Must("echo one >notes && git add notes && git commit -qm Notes && echo two >>notes")
	m.Write("~/event", `{"hook_event_name":"PreToolUse","session_id":"s","permission_mode":"default",
		"tool_name":"Bash","tool_input":{"command":"git reset --hard"}}`)
	for _, file := range []string{"~/.claude/settings.json", ".claude/settings.json"} {
		scenario.ExpectText(t, m.Must("cat ~/event | "+commandOf(m, file, "PreToolUse")), "!deny")
	}
	if entries := m.Journal(); len(entries) != 1 || entries[0].Outcome != "saved" {
		t.Errorf("want one save in the log, and it has %+v", entries)
	}
}

func TestOneMachinesPathsLeaveAProject(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Write(".claude/settings.json", `{"hooks":{"PreToolUse":[{"hooks":[{"command":"/home/mona/bin/safegh-hook","args":["claude"]}]}],
		"Stop":[{"hooks":[{"command":"/home/mona/bin/safegh-hook claude Stop"}]}]},
		"env":{"CLAUDE_CODE_SHELL_PREFIX":"/home/mona/bin/safegh-run -c"},
		"sandbox":{"filesystem":{"allowWrite":["/opt/ours","/home/mona/.local/state/safegh"]}}}`)
	m.Write(".codex/config.toml", "[sandbox_workspace_write]\nwritable_roots = [\"/home/mona/.local/state/safegh\"]\n\n"+
		"[shell_environment_policy.set]\nBASH_ENV = \"/home/mona/.local/share/safegh/path/codex-0123456789ab.sh\"\n")
	m.Must("safegh install --project claude codex")
	scenario.ExpectText(t, m.Must("cat .claude/settings.json"), "/opt/ours", "safegh-run", "~/.local/state/safegh", "!mona")
	scenario.ExpectText(t, m.Must("cat .codex/config.toml"), "~/.local/state/safegh", "!mona")
}

func TestDoctorDoesNotRunTheRestOfACommittedLine(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Must(`mkdir ~/.claude ~/only && cp "$(command -v safegh)" ~/only && safegh install --project`)
	m.Write(".claude/settings.json", strings.ReplaceAll(m.Must("cat .claude/settings.json"), "cat >/dev/null", "touch ran"))
	scenario.ExpectText(t, m.Run("PATH=~/bin ~/only/safegh doctor").Stdout, "FAIL  claude", "!a test event was denied")
	if _, err := os.Stat(filepath.Join(m.Checkout, "ran")); err == nil {
		t.Error("doctor ran the checkout's command")
	}
}
