package main_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/printable"
)

const (
	floorPath  = "/etc/safegh/policy.toml"
	byFloor    = "An administrator set this rule, and no grant lifts it. It is in " + floorPath
	noGrant    = "!safegh grant"
	notHeld    = "!inbox"
	noComments = "[[writes]]\nkinds = ['comment']\n"
	archive    = "safegh repo archive acme/widgets --yes"
)

// A floored is a machine whose lines see a folder of the test's as /etc.
type floored struct{ *scenario.Machine }

func withFloor(t *testing.T, text string) floored {
	m := floored{scenario.NewMachine(t)}
	m.floor(text)
	if out, err := exec.Command("unshare", "-Urm", "mount", "--bind", filepath.Join(m.Home, "etc"), "/etc").CombinedOutput(); err != nil {
		t.Skipf("this takes Linux, unshare, mount and user namespaces: %v: %s", err, out)
	}
	m.Must("cp /etc/passwd /etc/group ~/etc/")
	return m
}

func (m floored) floor(text string) { m.Write("~"+floorPath, text) }

func inside(line string) string {
	return printable.Command("unshare", "-Urm", "bash", "-c", `mount --bind ~/etc /etc && eval "$0"`, line)
}

// expect checks a line's exit code, and its output as [scenario.ExpectText] does.
func (m floored) expect(line string, code int, parts ...string) {
	m.T.Helper()
	r := m.Run(inside(line))
	if r.Code != code {
		m.T.Errorf("%s: want exit %d\n%s", line, code, r)
	}
	scenario.ExpectText(m.T, r.Stdout+r.Stderr, parts...)
}

func (m floored) confirm(line string, parts ...string) {
	m.T.Helper()
	scenario.ExpectText(m.T, m.AtTerminal(inside(line), "y\n").Stdout, parts...)
}

func (m floored) arrived(want ...string) {
	m.T.Helper()
	if got := m.Arrived(); !slices.Equal(got, want) {
		m.T.Errorf("GitHub got %v, want %v", got, want)
	}
}

// hooked returns the line that has the hook judge command.
func hooked(command string) string {
	const event = `{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash","cwd":"%s","tool_input":{"command":"%s"}}`
	return printable.Command("printf", event) + ` "$PWD" ` + printable.Command(command) + " | safegh-hook claude"
}

func TestFloorAddsTargets(t *testing.T) {
	m := withFloor(t, "allow = ['stranger/widgets']\naccount = ['gists']")
	m.Expect(scenario.Comment+" -R stranger/widgets", 3)
	m.Policy("allow = ['mona']\n[rules]\nbad-body = 'off'")
	m.expect(scenario.Comment+" -R stranger/widgets", 0)
	m.expect("safegh label create urgent -R mona/widgets && safegh gist create README.md", 0)
	m.expect("safegh pr comment 7 --body test", 0) // a rule that the floor is silent on stays the user's
	m.expect("safegh issue close 1 -R stranger/moved", 3, "foreign-owner", "safegh grant")
}

func TestFloorHoldsItsPreset(t *testing.T) {
	m := withFloor(t, "preset = 'standard'")
	m.expect(scenario.Comment, 0)
	for _, policy := range []string{"", "preset = 'basic'", "[rules]\nduplicate = 'off'", "[rules]\nduplicate = 'ask'"} {
		m.Policy(policy)
		m.expect(scenario.Comment, 3, "refused (duplicate)", byFloor, noGrant, notHeld)
	}
	m.Write(".safegh.toml", "preset = 'basic'\n[rules]\nduplicate = 'warn'")
	m.confirm("safegh grant --rule duplicate", "a grant has no effect on it")
	m.expect(scenario.Comment, 3, "refused (duplicate)", "preset: ignored")
	m.expect("GH_CONFIG_DIR=~/.config/gh XDG_CONFIG_HOME=~/other XDG_CONFIG_DIRS=~/other "+scenario.Comment, 3, byFloor)
	m.expect("safegh install --preset basic --dry-run", 0, "since "+floorPath+" sets it")
	m.arrived("addComment")
}

func TestFloorHoldsItsWrites(t *testing.T) {
	m := withFloor(t, noComments)
	for _, policy := range []string{noComments + "verdict = 'warn'", noComments + "verdict = 'ask'", noComments, "[rules]\nwrite-policy = 'off'"} {
		m.Policy(policy)
		m.expect(scenario.Comment, 3, "refused (write-policy)", byFloor, noGrant, notHeld)
	}
	m.expect(scenario.Comment+" -R stranger/widgets", 3, "refused (write-policy)", noGrant, notHeld)
	m.Policy("[[writes]]\nkinds = ['label']")
	m.expect("safegh label create urgent", 3, "The user set this rule", "safegh grant")
	m.confirm("safegh grant --rule write-policy", "a grant has no effect on those")
	m.expect(scenario.Comment, 3, byFloor)
	m.arrived()
	m.expect("safegh label create urgent", 0)
}

func TestFloorHoldsAgainstUndo(t *testing.T) {
	m := withFloor(t, "[[writes]]\nkinds = ['delete']")
	m.expect(scenario.Comment, 0)
	undo := "safegh undo " + m.Journal()[0].ID
	m.confirm(undo, "write-policy")
	m.arrived("addComment")
	m.floor(noComments)
	m.confirm(undo, "!write-policy")
	if got := m.Arrived(); len(got) != 2 {
		t.Errorf("GitHub got %v, want the comment and its deletion", got)
	}
}

func TestFloorAndTheInbox(t *testing.T) {
	m := withFloor(t, noComments+"verdict = 'ask'")
	m.Policy("[rules]\nwrite-policy = 'off'")
	m.expect(scenario.Comment, 3, "safegh inbox wait", noGrant)
	approve := "safegh inbox approve " + m.Journal()[0].Held
	m.floor(noComments)
	m.confirm(approve, "refused (write-policy)")
	m.arrived()
	m.floor(noComments + "verdict = 'ask'")
	m.confirm(approve)
	m.arrived("addComment")
}

func TestFloorAndAdminGrants(t *testing.T) {
	m := withFloor(t, "[rules]\nadmin-action = 'deny'\nbypass-flag = 'deny'")
	m.confirm("safegh grant acme/widgets --admin", "sets admin-action to deny")
	m.expect(archive, 3, byFloor, noGrant, notHeld)
	m.expect("safegh explain 'safegh pr merge 7 --admin'", 0, "verdict: deny (bypass-flag)", noGrant)
	m.arrived()

	m.floor("[rules]\nadmin-action = 'warn'")
	m.Policy("[rules]\nadmin-action = 'deny'")
	m.Must("safegh revoke")
	m.expect(archive, 3, "safegh grant acme/widgets --admin")
	m.confirm("safegh grant acme/widgets --admin", "no effect below that")
	m.expect(archive, 0, "warning (admin-action)")
}

func TestFloorInTheHook(t *testing.T) {
	m := withFloor(t, "protect = ['~/video']\n[rules]\nforce-push = 'ask'\nsecret-read = 'deny'\n[[custom]]\nprogram = 'terraform'")
	const loose = "[rules]\nprotected-path = 'off'\nsecret-read = 'off'\n[[custom]]\nprogram = 'terraform'\nverdict = 'off'"
	m.Write("~/video/a", "")
	m.confirm("safegh grant --rule protected-path,secret-read", "sets protected-path to deny")
	for _, policy := range []string{loose, "broken = ["} {
		m.Policy(policy)
		for _, command := range []string{"rm -r ~/video", "terraform apply", "gh auth token"} {
			m.expect(hooked(command), 0, `"deny"`, byFloor, noGrant)
		}
		m.expect(hooked("ls"), 0, `!"deny"`)
	}
	m.Policy("[rules]\nforce-push = 'deny'")
	const push = "safegh explain 'git push --force origin topic'"
	m.expect(push, 0, "verdict: deny", "set in: "+m.Home)
	m.Policy("")
	m.expect(push, 0, "verdict: ask", "set in: "+floorPath)
	m.expect("safegh explain 'gh pr close 7'", 0, "verdict: deny", "!set in")
	m.expect(hooked("echo >"+floorPath), 0, "self-grant")
	m.expect(hooked("cat "+floorPath), 0, "!self-grant")
}

func TestFloorHoldsItsGuards(t *testing.T) {
	m := withFloor(t, "scary = ['--yolo']\nlocks = ['~/locks/*.json']\n[[log]]\nfile = 'CHANGES.md'\ncovers = ['src']")
	m.Policy("[rules]\nscary-flag = 'off'\nmissing-log = 'off'")
	m.Must("safegh guard off")
	m.expect(hooked("deploy --yolo"), 0, `"ask"`, "scary-flag")
	m.expect(hooked("deploy --dry-run"), 0, "!scary-flag")

	event := func(fields, name string) string {
		return printable.Command("echo", `{"session_id":"a"`+fields+`}`) + " | safegh hook claude " + name
	}
	m.expect(event("", "Stop"), 0, "!missing-log")
	m.expect(event(`,"tool_name":"Write","tool_input":{"file_path":"src/a.go"}`, ""), 0)
	m.expect(event("", "Stop"), 0, "refused (missing-log)")

	m.Write("~/locks/deploy.json", `{"lockedBy":"nightly","createdAt":"2020-01-02T03:04:05Z"}`)
	m.expect(event("", "SessionStart"), 0, "released the lock")
}

func TestFloorHoldsForAnyClient(t *testing.T) {
	m := withFloor(t, noComments)
	m.Policy("[rules]\nwrite-policy = 'off'")
	post := func(path, body string) string {
		curl := `curl -sS --fail-with-body -H "Authorization: Bearer $GH_TOKEN" https://api.github.com/repos/acme/widgets/`
		return "safegh-run --gate -c " + printable.Command(curl+path+" -d "+printable.Command(body))
	}
	m.expect(post("issues/7/comments", `{"body":"The cache is cleared."}`), 22, "refused (write-policy)", noGrant)
	m.arrived()
	m.expect(post("labels", `{"name":"urgent"}`), 0)
	m.arrived("POST")
}

func TestFloorBroken(t *testing.T) {
	m := withFloor(t, "alow = []\n[[custom]]\nprogram = 'terraform'\n[run]\ntasks = 'many'")
	m.Policy("[rules]\nraw-write = 'off'")
	m.expect(scenario.Comment, 3, "(bad-policy): "+floorPath+", line 1", "administrator")
	m.expect("safegh pr view 7", 0)
	m.expect("safegh doctor", 1, "FAIL  policy    "+floorPath)
	m.expect(hooked("gh pr close 7"), 0, `"deny"`, floorPath+", line 1")
	m.expect(hooked("terraform apply"), 0, `"deny"`)
	m.expect("safegh-run -c 'ls | cat'", 0, floorPath, "README.md")

	m.floor("")
	m.Must("chmod 0 ~" + floorPath)
	m.expect("unshare -U "+scenario.Comment, 3, "(bad-policy): "+floorPath, "permission denied") // without root's rights
	m.Must("ln -sf nowhere ~" + floorPath)
	m.expect(scenario.Comment, 3, floorPath+" is a link")
	m.arrived()
}

func TestFloorOtherKeys(t *testing.T) {
	m := withFloor(t, "login = 'release-bot'\nkeep = 7\nnotify = ['touch', 'told-floor']\n[run]\ntasks = 500\n[rules]\nwrong-login = 'ask'")
	m.Policy("login = 'mona'\nkeep = 0\nnotify = ['touch', 'told-user']\n[run]\ntasks = 900000")
	m.expect(scenario.Comment, 3, "login is release-bot", "safegh inbox wait")
	m.expect(`safegh doctor`, 1, "line 1: login: overridden", "line 2: keep: overridden", "line 5: run.tasks: overridden", "change login in "+floorPath)
	m.expect(`test "$(safegh-run -c 'ulimit -u')" -lt 100000 || test -d /run/systemd/system`, 0)
	m.Must(`timeout 20 sh -c 'until [ "$(find ~ "$PWD" -name "told-*" | sort -u | wc -l)" = 2 ]; do sleep 0.1; done'`)
}

func TestFloorAtTheBroker(t *testing.T) {
	m := withFloor(t, "allow = ['acme']\n"+noComments)
	m.Policy("[rules]\nwrite-policy = 'off'")
	dir, err := os.MkdirTemp("", "floor") // short enough for a socket
	scenario.Check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	m.Setenv("S", dir)
	m.expect(`timeout 60 safegh serve --socket "$S/s" >/dev/null 2>&1 & trap "kill $!" EXIT
		for _ in $(seq 200); do [ -S "$S/s" ] || sleep 0.1; done
		export GH_CONFIG_DIR=$S GH_TOKEN=none
		gh config set http_unix_socket "$S/s" && gh label create urgent && gh pr comment 7 --body 'The cache is cleared.'`,
		1, byFloor, noGrant)
	m.arrived("POST")
}

func TestFloorInDoctor(t *testing.T) {
	m := withFloor(t, "preset = 'standard'\n[rules]\nbad-body = 'ask'\nforce-push = 'warn'")
	m.Policy("preset = 'basic'\n[rules]\nbad-body = 'off'\nforce-push = 'deny'")
	var checks []struct{ Status, Name, Detail, Fix string }
	scenario.Check(t, json.Unmarshal([]byte(m.Run(inside("safegh doctor --json")).Stdout), &checks))
	var lines []string
	for _, c := range checks {
		lines = append(lines, c.Status+" "+c.Name+" "+c.Detail)
	}
	scenario.ExpectText(t, strings.Join(lines, "\n"),
		"ok floor "+floorPath, "ok preset standard, from "+floorPath,
		"ok rules "+floorPath+" sets bad-body = ask", ".config/safegh/policy.toml sets force-push = deny",
		"line 1: preset: overridden by "+floorPath, "line 3: rules.bad-body: overridden", "!force-push: overridden")

	m.Policy("alow = []")
	r := m.Run("safegh doctor --json")
	if r.Code != 1 || !json.Valid([]byte(r.Stdout)) || !strings.Contains(r.Stdout, `"fail"`) {
		t.Errorf("a failed check gives\n%s", r)
	}
}
