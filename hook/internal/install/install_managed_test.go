package install_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/printable"
)

// staging returns a machine whose ~/stage stands for /, with files in its etc.
func staging(t *testing.T, files map[string]string) *scenario.Machine {
	if runtime.GOOS != "linux" {
		t.Skip("the paths are those of Linux")
	}
	m := scenario.WithoutAgents(t)
	m.Must("mkdir -p ~/stage/etc")
	for name, text := range files {
		m.Write("~/stage/etc/"+name, text)
	}
	return m
}

// administered returns a function that runs a line in a mount namespace, where ~/stage/etc is /etc.
func administered(m *scenario.Machine) func(line string) scenario.Result {
	unshare, _ := exec.LookPath("unshare")
	mount, _ := exec.LookPath("mount")
	run := func(line string) scenario.Result {
		return m.Run(printable.Command(unshare, "-rm", "bash", "-c", mount+" --bind ~/stage/etc /etc || exit; "+line))
	}
	if r := run("true"); r.Code != 0 {
		m.T.Skipf("no mount namespace can be made: %s", r.Stderr)
	}
	return run
}

func TestManagedInstallIsStagedAndTakenBack(t *testing.T) {
	m := staging(t, map[string]string{
		"claude-code/managed-settings.json": "{\n  \"allowManagedHooksOnly\": true\n}\n",
		"codex/requirements.toml":           "# ours\n[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ntype = \"command\"\ncommand = \"audit\"\n",
	})
	files := func() map[string]string {
		tree := settingsTree(m, false)
		for path := range tree {
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				delete(tree, path)
			}
		}
		return tree
	}
	original, before := files(), settingsTree(m, true)
	expect(m, "safegh install --managed --root ~/stage --dry-run", "exit 0", "would update", "would create")
	treeIs(m, before, true, "after a dry run")

	expect(m, "umask 077; safegh install --managed --root ~/stage", "exit 0",
		"Claude Code", "Codex", "Gemini CLI", "Copilot CLI", "Cursor", "Grok", "Not every user can read")
	scenario.ExpectText(t, homeFile(m, "stage/etc/claude-code/managed-settings.json"),
		`"allowManagedHooksOnly": true`, "safegh-hook claude", "!stage", "!permissions")
	scenario.ExpectText(t, homeFile(m, "stage/etc/codex/requirements.toml"), "# ours", `"audit"`, "[[hooks.Stop.hooks]]", `onFailure = "block"`)
	for _, name := range []string{"gemini-cli", "gemini-cli/settings.json", "cursor/hooks.json", "github-copilot", "github-copilot/policy.d/safegh.json"} {
		info, err := os.Stat(filepath.Join(m.Home, "stage/etc", name))
		scenario.Check(t, err)
		if mode := info.Mode().Perm(); mode&^0o111 != 0o644 || info.IsDir() != (mode == fs.FileMode(0o755)) {
			t.Errorf("%s has the mode %v", name, mode)
		}
	}
	for path := range files() {
		if _, was := original[path]; !was && !strings.Contains(path, "/stage/") {
			t.Errorf("%s was written outside the root", path)
		}
	}
	m.Must("test ! -e ~/.local/share/safegh")

	installed := settingsTree(m, true)
	expect(m, "safegh install --managed --root ~/stage", "exit 0", "nothing to change", "!updated")
	expect(m, "safegh uninstall --managed --root ~/stage --dry-run", "exit 0", "would delete")
	treeIs(m, installed, true, "after a second run")
	m.Must("safegh uninstall --managed --root ~/stage")
	if got := files(); fmt.Sprint(got) != fmt.Sprint(original) {
		t.Errorf("uninstall left\n%v\nwant\n%v", got, original)
	}
	expect(m, "safegh uninstall --managed --root ~/stage", "exit 0", "nothing to remove")
}

func TestManagedUninstallGivesBackTheOriginalBytes(t *testing.T) {
	const codex, claude, cursor = "codex/requirements.toml", "claude-code/managed-settings.json", "cursor/hooks.json"
	for _, c := range []struct{ name, file, text string }{
		{name: "TOML with no last newline", file: codex, text: "allow_managed_hooks_only = true"},
		{name: "TOML from Windows", file: codex, text: "\ufeff# ours\r\nallow_managed_hooks_only = true"},
		{name: "a blank file", file: codex, text: "\n"},
		{name: "an empty object", file: claude, text: "{}\n"},
		{name: "an empty list of hooks", file: claude, text: `{"model": "m", "hooks": {"Stop": []}}`},
		{name: "only a version", file: cursor, text: `{"version": 1, "hooks": {}}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := staging(t, map[string]string{c.file: c.text})
			m.Must("safegh install --managed --root ~/stage; safegh uninstall --managed --root ~/stage")
			if left := m.Must("cd ~/stage/etc; echo " + c.file + "*"); left != c.file+"\n" {
				t.Fatalf("uninstall leaves the files %q, want only %s", left, c.file)
			}
			if got := homeFile(m, "stage/etc/"+c.file); got != c.text {
				t.Errorf("uninstall leaves %q, want %q", got, c.text)
			}
		})
	}
}

func TestManagedUninstallKeepsALaterEdit(t *testing.T) {
	const file = "stage/etc/codex/requirements.toml"
	m := staging(t, nil)
	m.Write("~/"+file, "# first")
	m.Must("safegh install --managed --root ~/stage codex")
	m.Write("~/"+file, strings.Replace(homeFile(m, file), "first", "second", 1))
	m.Must("safegh uninstall --managed --root ~/stage codex")
	if got, backup := homeFile(m, file), homeFile(m, file+".safegh-backup"); got != "# second\n" || backup != "# first" {
		t.Errorf("uninstall leaves %q and the backup %q, want the edit and the original", got, backup)
	}
}

func TestManagedInstallSaysWhatIsWrong(t *testing.T) {
	m := staging(t, map[string]string{"gemini-cli/settings.json": "{"})
	expect(m, "safegh install --root ~/stage", "exit 1", "--root goes only with --managed")
	expect(m, "safegh uninstall --managed --root ~/stage --project", "exit 1", "--project does not go with --managed")
	expect(m, "safegh install --managed --root ~/stage --preset standard", "exit 1", "--preset does not go")
	expect(m, "safegh install --managed --root ~/stage hermes", "exit 1", "Hermes has no administrator's settings")
	expect(m, "safegh install --managed --root ~/stage gemini", "exit 1", "left alone")
	expect(m, "mkdir ~/out; ln -s ~/out ~/stage/etc/cursor; safegh install --managed --root ~/stage cursor", "exit 1", "leads out of")

	m.Must(`mkdir -p ~/own ~/stage/usr/bin; for to in ~/own ~/stage/usr/bin; do cp "$(command -v safegh)" "$to"; done`)
	expect(m, "~/own/safegh install --managed --root ~/stage claude", "exit 0", "somebody's home folder")
	expect(m, "~/stage/usr/bin/safegh install --managed --root ~/stage claude", "exit 0", "!Other users")
	scenario.ExpectText(t, homeFile(m, "stage/etc/claude-code/managed-settings.json"), `"/usr/bin/safegh hook claude"`, "!own/")

	if os.Geteuid() != 0 {
		scenario.Check(t, os.Mkdir(filepath.Join(m.Home, "closed"), 0o500))
		expect(m, "safegh install --managed --root ~/closed", "exit 1", "permission denied", "sudo")
	}
}

func TestDoctorReadsTheAdministratorsSettings(t *testing.T) {
	m := staging(t, map[string]string{
		"claude-code/managed-settings.d/10.json": `{"allowManagedHooksOnly":true}`,
		"codex/requirements.toml":                "allow_managed_hooks_only = true\n",
		"github-copilot/managed-settings.json":   `{"allowManagedHooksOnly":true}`,
	})
	run := administered(m)
	m.Must("mkdir ~/.claude ~/.codex ~/.gemini ~/.copilot ~/.cursor")
	fixes := []string{"exit 1", "sudo safegh install claude --managed", "sudo safegh install codex --managed", "sudo safegh install copilot --managed"}
	scenario.ExpectText(t, run("safegh doctor").String(), fixes...)
	scenario.ExpectText(t, run("safegh install claude codex copilot >/dev/null; safegh doctor").String(), fixes...)

	m.Write("~/.claude/settings.json", `{"disableAllHooks":true}`)
	scenario.ExpectText(t, run("safegh install --managed >/dev/null; safegh doctor").String(), "exit 0",
		"registered in /etc/claude-code/managed-settings.json", "registered in /etc/codex/requirements.toml",
		"registered in /etc/gemini-cli/settings.json", "registered in /etc/github-copilot/policy.d/safegh.json",
		"registered in /etc/cursor/hooks.json", "runs in place of")

	m.Write("~/stage/etc/claude-code/managed-settings.d/20.json", `{"disableAllHooks":true}`)
	m.Write("~/.gemini/settings.json", `{"hooksConfig":{"enabled":false}}`)
	scenario.Check(t, os.Chmod(filepath.Join(m.Home, "stage/etc/github-copilot/policy.d/safegh.json"), 0o666))
	scenario.ExpectText(t, run("safegh doctor").String(), "exit 1", `"disableAllHooks" is true in /etc/claude-code/managed-settings.d/20.json`,
		`"hooksConfig.enabled" is false`, "not only root can change")
}

func TestDoctorFindsWhatMakesAnAgentSkipAFile(t *testing.T) {
	const noCommand = `[{"hooks":[{"type":"command"}]}]`
	for _, c := range []struct{ name, file, text, fault string }{
		{name: "claude, a broken guard", file: ".claude/settings.local.json", text: `{"hooks":{"PreToolUse":` + noCommand + `}}`, fault: `0.command" is not text`},
		{name: "claude, no group", file: "~/.claude/settings.json", text: `{"hooks":{"PreToolUse":[{"type":"command","command":"x"}]}}`, fault: "is not a list"},
		{name: "claude, the administrator's", file: "~/stage/etc/claude-code/managed-settings.json", text: `{"hooks":{"PreToolUse":{}}}`, fault: "is not a list"},
		{name: "claude, other events", file: "~/.claude/settings.json", text: `{"hooks":{"Later":[],"Stop":` + noCommand + `}}`},
		{name: "codex, any event", file: "~/.codex/hooks.json", text: `{"hooks":{"Stop":` + noCommand + `}}`, fault: "is not text"},
		{name: "codex, an unknown event", file: "~/.codex/hooks.json", text: `{"hooks":{"Later":` + noCommand + `}}`},
		{name: "cursor, an unknown event", file: "~/.cursor/hooks.json", text: `{"version":1,"hooks":{"later":[]}}`, fault: `no event "later"`},
		{name: "cursor, a prompt", file: "~/.cursor/hooks.json", text: `{"version":1,"hooks":{"stop":[{"type":"prompt","prompt":"x"}]}}`},
		{name: "copilot, a version", file: "~/.copilot/hooks/safegh.json", text: `{"version":2}`, fault: `"version" is not 1`},
		{name: "copilot, an entry", file: "~/.copilot/hooks/safegh.json", text: `{"version":1,"hooks":{"later":[],"preToolUse":["x"]}}`},
		{name: "gemini, an entry", file: "~/.gemini/settings.json", text: `{"hooks":{"Later":[],"BeforeTool":` + noCommand + `}}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := staging(t, nil)
			m.Must("mkdir ~/.claude")
			m.Write(c.file, c.text)
			r := administered(m)("safegh doctor")
			if c.fault == "" {
				scenario.ExpectText(t, r.Stdout, "not registered", "!ignores all of")
			} else {
				scenario.ExpectText(t, r.Stdout, "ignores all of", c.fault)
			}
		})
	}
}

func TestACallThatComesByTwoEntriesIsCountedAndJournaledOnce(t *testing.T) {
	m := staging(t, nil)
	run := administered(m)
	m.Must("safegh install --managed --root ~/stage codex; safegh install codex")
	call := func(id int, command string) string {
		event := fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"s","tool_use_id":"%d","tool_name":"Bash","tool_input":{"command":%q}}`, id, command)
		return run("echo " + printable.Command(event) + " | safegh-hook codex").Stdout
	}
	for range 2 {
		scenario.ExpectText(t, call(0, "gh pr comment 7 --body x"), "refused (raw-write)")
	}
	if entries := m.Journal(); len(entries) != 1 {
		t.Errorf("the journal has %d entries, want 1", len(entries))
	}
	m.Must("safegh guard full --cap 2")
	for _, id := range []int{1, 1, 2, 2} {
		scenario.ExpectText(t, call(id, "ls"), "!deny")
	}
	scenario.ExpectText(t, call(3, "ls"), "has used its 2 tool calls")
}

// Only one of two registered entries may be running, so a call that looks like the last can have new work to lose.
func TestACallThatMayBeAnEchoStillSavesItsWork(t *testing.T) {
	m := staging(t, nil)
	run := administered(m)
	m.Must("safegh install --managed --root ~/stage codex; safegh install codex")
	event := fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"s","cwd":%q,"tool_name":"Bash",`+
		`"tool_input":{"command":"git clean -f"}}`, m.Checkout)
	call := func() {
		scenario.ExpectText(t, run("echo "+printable.Command(event)+" | safegh-hook codex").String(), "exit 0", "!deny")
	}
	for _, name := range []string{"first.txt", "second.txt"} {
		m.Write(name, "work")
		call()
		m.Must("git clean -f")
	}
	m.Write("both.txt", "work") // which two entries save, to no harm
	call()
	call()
	m.Must("git clean -f")

	undo := "safegh undo --yes"
	for _, e := range m.Journal() {
		undo += " " + e.ID
	}
	m.Must("CODEX_THREAD_ID=s " + undo + " && test -f first.txt -a -f second.txt -a -f both.txt")
}

func TestAnAgentCannotRemoveTheAdministratorsHook(t *testing.T) {
	m := staging(t, nil)
	run := administered(m)
	m.Must("safegh install --managed --root ~/stage claude")
	for command, want := range map[string]string{
		"rm /etc/claude-code/managed-settings.json":  "self-grant",
		"sudo safegh uninstall --managed":            "self-grant",
		"cat /etc/claude-code/managed-settings.json": "!deny",
	} {
		event := fmt.Sprintf(`{"hook_event_name":"PreToolUse","permission_mode":"default","tool_name":"Bash","tool_input":{"command":%q}}`, command)
		scenario.ExpectText(t, run("echo "+printable.Command(event)+" | safegh-hook claude").Stdout, want)
	}
}

func expect(m *scenario.Machine, line string, parts ...string) {
	m.T.Helper()
	scenario.ExpectText(m.T, m.Run(line).String(), parts...)
}
