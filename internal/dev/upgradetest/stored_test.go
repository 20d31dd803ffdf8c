package upgradetest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/inbox"
)

const (
	config = "~/.config/safegh/"
	state  = "~/.local/state/safegh/"
	data   = "~/.local/share/safegh/"

	// The fixtures' texts and saved work must outlast the project.
	keepLong = "keep = \"36500d\"\n"

	asAgent     = "export CLAUDECODE=1 CLAUDE_CODE_SESSION_ID=night; "
	everyAgent  = "claude codex opencode gemini copilot cursor"
	heldComment = "safegh issue comment 1 -R stranger/widgets --body 'It also fails on arm64.'"
)

func callTool(m *scenario.Machine, command string) string {
	return m.Must(`echo '{"session_id": "night", "tool_name": "Bash", "tool_input": {"command": "` + command + `"}}' | safegh hook claude`)
}

// A fixture is what a build left on disk. Users have such files, so every later build must open them.
type fixture struct {
	name  string
	files []string
	// write runs only while the fixture's file is missing.
	write func(m *scenario.Machine)
	// open uses the files, on another machine.
	open func(m *scenario.Machine)
}

var fixtures = []fixture{
	{
		name:  "log-and-records-v1",
		files: []string{config + "policy.toml", state + "journal.jsonl", state + "records"},
		write: func(m *scenario.Machine) {
			m.Policy(keepLong)
			m.Must(asAgent + "safegh issue edit 1 --title Crash && safegh pr comment 7 --body Rebased. && safegh undo --yes")
		},
		open: func(m *scenario.Machine) {
			const fields = `.[] | [.outcome, .action, .kinds[0], .session, .agent, .branch, .change != "", (.undoes | length)] | @tsv`
			scenario.ExpectText(m.T, m.Must("safegh log --json --jq '"+fields+"'"),
				"sent\tdeleteIssueComment\tdelete\tnight\tclaude\tfeature/x\ttrue\t1\n",
				"sent\taddComment\tcomment\tnight\tclaude\tfeature/x\ttrue\t0\n")
			scenario.ExpectText(m.T, m.Must(`safegh log show "$(safegh log --json --jq '.[1].id')"`), "Rebased.")
			m.Must("gh issue edit 1 --title Crash")
			scenario.ExpectText(m.T, m.Must(asAgent+"safegh undo --yes"), `set the title back to "Crash on an empty name"`)
			scenario.ExpectText(m.T, m.Must("gh issue view 1 --json title"), "Crash on an empty name")
		},
	},
	{
		name:  "saved-work-v1",
		files: []string{config + "policy.toml", state + "journal.jsonl", data + "saved"},
		write: func(m *scenario.Machine) {
			m.Policy(keepLong)
			m.Must("echo staged >staged.txt && git add staged.txt && mkdir notes && echo untracked >notes/todo.txt")
			callTool(m, "git reset --hard && git clean -fd")
		},
		open: func(m *scenario.Machine) {
			m.Must(asAgent + "safegh undo --yes --session night")
			scenario.ExpectText(m.T, m.Must("git show :staged.txt && cat notes/todo.txt"), "staged\nuntracked\n")
		},
	},
	{
		name:  "records-with-checksums-v1",
		files: []string{config + "policy.toml", state + "journal.jsonl", state + "records"},
		write: func(m *scenario.Machine) {
			m.Policy(keepLong)
			m.Must(asAgent + "safegh issue edit 1 --title Crash")
		},
		open: func(m *scenario.Machine) {
			const records = state + "records/*.jsonl"
			m.Must("gh issue edit 1 --title Crash")
			m.Must("sed -i.whole 's/empty name/empty nbme/g' " + records)
			scenario.ExpectText(m.T, m.Run(asAgent+"safegh undo --yes").String(), "its record is damaged")
			m.Must("for f in " + records + `; do mv "$f.whole" "$f"; done`)
			scenario.ExpectText(m.T, m.Must(asAgent+"safegh undo --yes"), `set the title back to "Crash on an empty name"`)
		},
	},
	{
		name:  "saved-work-with-checksums-v1",
		files: []string{config + "policy.toml", state + "journal.jsonl", data + "saved"},
		write: func(m *scenario.Machine) {
			m.Policy(keepLong)
			m.Must("echo stashed >stashed.txt && git add stashed.txt && git stash -m Later")
			m.Must("git worktree add --detach ~/other && echo untracked >~/other/todo.txt")
			callTool(m, "git stash drop")
			callTool(m, "git worktree remove --force ~/other")
		},
		open: func(m *scenario.Machine) {
			const (
				undo   = asAgent + "safegh undo --yes --session night"
				copied = `"$(grep -lx untracke. ` + data + `saved/*/0)"`
			)
			m.Must("echo untrackex >" + copied)
			scenario.ExpectText(m.T, m.Run(undo).String(), "is damaged")
			m.Must("echo untracked >" + copied)
			m.Must(undo)
			scenario.ExpectText(m.T, m.Must("git stash list && git show stash:stashed.txt && cat ~/other/todo.txt"),
				"Later\nstashed\nuntracked\n")
		},
	},
	{
		name:  "session-and-mode-v1",
		files: []string{data + "guard", data + "sessions"},
		write: func(m *scenario.Machine) {
			m.Must("safegh guard full --cap 2")
			callTool(m, "ls")
		},
		open: func(m *scenario.Machine) {
			scenario.ExpectText(m.T, callTool(m, "pwd"), "!call-cap")
			scenario.ExpectText(m.T, callTool(m, "date"), "call-cap")
		},
	},
	{
		name:  "policy-with-preset-v1",
		files: []string{config + "policy.toml"},
		write: func(m *scenario.Machine) {
			m.Policy(`preset = "standard"
keep = "12h"
login = "mona"
notify = ["touch", "notified"]

[[writes]]
kinds = ["comment"]
repos = ["acme/widgets"]
after = 1
verdict = "deny"
message = "One comment an hour is enough."
`)
		},
		open: func(m *scenario.Machine) {
			m.Must("safegh pr comment 7 --body First.")
			m.Expect("safegh pr comment 7 --body Second.", 3, "write-policy", "One comment an hour is enough.")
			m.Expect(heldComment, 3, "It is held")
			m.Must("for try in {1..100}; do [ -e ~/notified ] && exit; sleep 0.1; done; exit 1")
			m.Must("safegh issue create --title Slow --body Very.")
			m.Expect("safegh issue create --title Slow --body Very.", 3, "refused (duplicate)") // the basic preset only warns
		},
	},
	{
		name:  "connection-v1",
		files: []string{config + "connection.json", config + "git.conf", "~/.config/gh/config.yml", "~/.gitconfig"},
		write: func(m *scenario.Machine) {
			var err error
			m.Broker, err = m.HandToBroker(filepath.Join(scenario.BinDir, "safegh"), false, scenario.AllowAcme...)
			scenario.Check(m.T, err)
		},
		open: func(m *scenario.Machine) {
			m.Must("safegh connect --undo")
			scenario.ExpectText(m.T, m.Must("cat ~/.config/gh/config.yml ~/.gitconfig"), "name = Mona", "!agent.sock", "!git.conf")
		},
	},
	{
		// A colleague's clone has these files, and no receipt.
		name:  "committed-entries-v1",
		files: []string{".claude", ".codex", ".opencode", ".gemini", ".github", ".cursor", ".agents", "AGENTS.md", "CLAUDE.md"},
		write: func(m *scenario.Machine) { m.Must("safegh install --project --contain " + everyAgent) },
		open: func(m *scenario.Machine) {
			m.Must("mkdir ~/.{claude,codex,config/opencode,gemini,copilot,cursor}")
			expectDenials(m, len(strings.Fields(everyAgent)))
			m.Must("safegh install --project && safegh uninstall --project")
			scenario.ExpectText(m.T, m.Run("grep -rs --exclude-dir=.git -e safegh-hook -e safegh-run .").Stdout, "!safegh")
		},
	},
	{
		name:  "managed-entries-v1",
		files: []string{"~/image"},
		write: func(m *scenario.Machine) { m.Must("mkdir ~/image && safegh install --managed --root ~/image") },
		open: func(m *scenario.Machine) {
			const search = "grep -rls --exclude='*.safegh-backup' safegh-hook ~/image"
			scenario.ExpectText(m.T, m.Must(search), "claude-code", "codex", "gemini-cli", "github-copilot", "grok", "cursor")
			m.Must("safegh uninstall --managed --root ~/image")
			scenario.ExpectText(m.T, m.Run(search).Stdout, "!image")
		},
	},
	{
		name:  "bare-shell-prefix-v1",
		files: []string{"~/.claude", data + "installed", data + "path", data + "separated"},
		write: func(m *scenario.Machine) { m.Must("safegh install --contain claude") },
		open: func(m *scenario.Machine) {
			expectDenials(m, 1)
			scenario.ExpectText(m.T, m.Run("safegh doctor").Stdout, "shell lines run in safegh-run")
			m.Must("safegh uninstall")
			scenario.ExpectText(m.T, m.Run("cat ~/.claude/settings.json").Stdout, "!safegh")
		},
	},
}

func expectDenials(m *scenario.Machine, want int) {
	m.T.Helper()
	report := m.Run("safegh doctor").Stdout
	if got := strings.Count(report, "a test event was denied"); got != want {
		m.T.Errorf("%d entries deny, want %d:\n%s", got, want, report)
	}
}

// archive returns the fixture's file, which today's build writes if it is new.
func (f fixture) archive(t *testing.T) string {
	path := filepath.Join("testdata", "stored", f.name+".txt")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		m := newMachine(t, scenario.BinDir)
		f.write(m)
		text = []byte(pack(m, f.files))
		err = os.WriteFile(path, text, 0o644)
		t.Errorf("%s is new; check it and commit it", path)
	}
	scenario.Check(t, err)
	return string(text)
}

func TestStoredFilesOpen(t *testing.T) {
	t.Parallel()
	for _, f := range fixtures {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, scenario.BinDir)
			unpack(m, f.archive(t))
			f.open(m)
		})
	}
}

// A held write expires within a week, so these are read as of a time before that.
func TestAStoredInboxOpens(t *testing.T) {
	stored := fixture{
		name:  "inbox-v1",
		files: []string{state + "inbox.v1"},
		write: func(m *scenario.Machine) {
			m.Expect(asAgent+"safegh issue close 1 -R stranger/widgets", 3, "It is held")
			m.Must(`safegh inbox reject "$(safegh log --json --jq '.[0].held')" --reason 'Leave it open.'`)
			m.Expect(asAgent+heldComment, 3, "It is held")
		},
	}
	m := newMachine(t, scenario.BinDir)
	unpack(m, stored.archive(t))
	t.Setenv("XDG_STATE_HOME", filepath.Join(m.Home, ".local", "state"))
	var told strings.Builder
	for name := range strings.FieldsSeq(m.Must("cd " + state + "inbox.v1 && ls *.json")) {
		it, err := inbox.Get(strings.TrimSuffix(name, ".json"), time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC))
		scenario.Check(t, err)
		told.WriteString(strings.Join([]string{string(it.Status), it.Action, it.Target, it.Rule, it.Session, it.Detail}, " ") + "\n")
		if it.Open() {
			request, err := inbox.RequestOf(it)
			scenario.Check(t, err)
			told.WriteString(request.Method + " " + request.URL + " from " + request.Checkout.String() + "\n" + string(request.Body))
		}
	}
	scenario.ExpectText(t, told.String(),
		"rejected closeIssue stranger/widgets#1 foreign-owner night Leave it open.\n",
		"waiting addComment stranger/widgets#1 foreign-owner night \n",
		"POST https://api.github.com/graphql from acme/widgets\n", "It also fails on arm64.")
}
