package rules

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/internal/ghargs"
	"github.com/safegh/safegh/internal/guard"
	"github.com/safegh/safegh/internal/realpath"
)

// newHome makes a scratch home folder with these files in it.
func newHome(t *testing.T, files map[string]string) string {
	home, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home+"/.config")
	t.Setenv("XDG_STATE_HOME", home+"/.state")
	t.Setenv("XDG_DATA_HOME", home+"/.data")
	for name, text := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(home, name), []byte(text), 0o600))
	}
	return home
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func lookupsIn(home string) Lookups {
	return Lookups{
		Broker:        func() string { return "" },
		GhAliases:     func() ghargs.Aliases { return nil },
		GhConfigDir:   func() string { return home + "/.config/gh" },
		SettingsFiles: func(string) []SettingsFile { return []SettingsFile{{Path: home + "/.claude/settings.json"}} },
		CountHooks:    func(text string) int { return strings.Count(text, "safegh hook") },
	}
}

// lstatOn looks a path up name by name, as a file system does that compares names with same.
func lstatOn(same func(a, b string) bool) func(string) (fs.FileInfo, error) {
	return func(path string) (fs.FileInfo, error) {
		stored := "/"
	names:
		for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
			entries, _ := os.ReadDir(stored)
			for _, entry := range entries {
				if same(entry.Name(), name) {
					stored = filepath.Join(stored, entry.Name())
					continue names
				}
			}
			return nil, fs.ErrNotExist
		}
		return os.Lstat(stored)
	}
}

func TestLetterCaseMattersOnlyWhereTheFileSystemSaysSo(t *testing.T) {
	home := newHome(t, map[string]string{
		".config/safegh/policy.toml": "protect = ['data', 'not-yet', 'models/**/*.ckpt']\n[rules]\nprimary-checkout = 'deny'\n",
		".claude/settings.json":      "safegh hook claude",
		".ssh/deploy":                "key",
		".aws/credentials":           "key",
		".config/gh/hosts.yml":       "token",
		"data/a":                     "",
		"models/a/b.ckpt":            "",
		"app/.git/HEAD":              "",
		"app/.safegh.toml":           "",
		"repo/.git/HEAD":             "",
		"REPO/.git/HEAD":             "", // for git's sake, where the real file system has two
		"frozen/src/a":               "",
	})
	check(t, guard.Set(guard.Mode{Root: home + "/frozen", Name: guard.Full, Dir: home + "/frozen/src", Cap: 100}))
	probe := func(disk *realpath.Disk, dir, line string) string {
		e := event.Event{Dir: filepath.Join(home, dir), Call: event.Call{Shell: line}}
		if d := judgeOn(t.Context(), disk, e, lookupsIn(home)).Decision; d != nil {
			return d.Rule
		}
		return ""
	}
	for _, c := range []struct{ dir, line, ignoring, heeding string }{
		{line: "rm -r DATA", ignoring: "protected-path"},
		{line: "mv Data/a /mnt", ignoring: "protected-path"},
		{line: `rm -r DA"$rest"`, ignoring: "protected-path"},
		{line: "rm -r Not-Yet", ignoring: "protected-path"},
		{line: "rm -r data", ignoring: "protected-path", heeding: "protected-path"},
		{line: "rm -r DATA2 models/a/NOTES.txt"},
		{line: "echo > .Config/SafeGH/Policy.toml", ignoring: "self-grant"},
		{line: "echo > .config/SAFEGH/new.toml", ignoring: "self-grant"},
		{line: "rm -r .STATE", ignoring: "self-grant"},
		{line: "echo {} > .Claude/Settings.json", ignoring: "self-grant"},
		{dir: "app", line: "rm .SafeGH.toml", ignoring: "self-grant"},
		{line: "cat .SSH/deploy", ignoring: "secret-read"},
		{line: "cat .AWS/credentials", ignoring: "secret-read"},
		{line: "cat .Config/GH/hosts.yml", ignoring: "secret-read"},
		{line: "cat .SSH/config"},
		{dir: "repo", line: "git -C ../REPO commit", ignoring: "primary-checkout"},
		{dir: "frozen", line: "touch SRC/new STATUS.MD", heeding: "freeze"},
		{dir: "frozen", line: "touch SRC2/new", ignoring: "freeze", heeding: "freeze"},
		{dir: "frozen", line: "safegh guard full SRC --cap 5", heeding: "self-grant"},
	} {
		if got := probe(realpath.NewDisk(lstatOn(strings.EqualFold)), c.dir, c.line); got != c.ignoring {
			t.Errorf("where case is ignored, got %q and want %q: %s", got, c.ignoring, c.line)
		}
		if got := probe(realpath.NewDisk(lstatOn(func(a, b string) bool { return a == b })), c.dir, c.line); got != c.heeding {
			t.Errorf("where case matters, got %q and want %q: %s", got, c.heeding, c.line)
		}
	}

	disk := realpath.NewDisk(lstatOn(strings.EqualFold))
	if got := probe(disk, "FROZEN", "touch README.md"); got != "freeze" {
		t.Errorf("a shell in the worktree's other spelling got %q", got)
	}
	if !newResolver(disk).covers(home+"/models/**/*.ckpt", home+"/Models/a/B.CKPT") {
		t.Error("a pattern of the policy misses another spelling")
	}
}

func TestJudgingChangesNothing(t *testing.T) {
	home := newHome(t, map[string]string{
		".config/safegh/policy.toml": "locks = ['*.lock']\n[[log]]\nfile = 'LOG.md'\ncovers = ['src']\n",
		"a.lock":                     `{"lockedBy": "night", "createdAt": "2020-01-01T00:00:00Z"}`,
	})
	check(t, guard.Set(guard.Mode{Root: home, Name: guard.Full, Dir: home, Cap: 1}))
	snapshot := func() map[string]string {
		files := map[string]string{}
		check(t, filepath.WalkDir(home, func(path string, _ fs.DirEntry, err error) error {
			text, _ := os.ReadFile(path) // a folder has none
			files[path] = string(text)
			return err
		}))
		return files
	}
	before := snapshot()
	effects := func(kind event.Kind, line string) Effects {
		e := event.Event{Kind: kind, Agent: "claude", Session: "s", Channel: "c", Dir: home, Call: event.Call{Shell: line}}
		return Judge(t.Context(), e, lookupsIn(home)).Effects
	}
	if got := effects(event.SessionStart, ""); len(got.Locks) != 1 || got.Locks[0].Path != home+"/a.lock" {
		t.Errorf("a session's start asks for %+v", got)
	}
	got := effects(event.BeforeTool, "touch src/a; rsync -n --delete a b")
	if got.Count != home || len(got.Memory.Changed) != 1 || len(got.Memory.DryRuns) != 1 {
		t.Errorf("a tool call asks for %+v", got)
	}
	if got := effects(event.Stop, ""); got.EndTurn == nil {
		t.Errorf("a stop asks for %+v", got)
	}
	if after := snapshot(); !maps.Equal(before, after) {
		t.Errorf("the files were %v, and are %v", before, after)
	}
}
