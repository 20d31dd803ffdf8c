package main_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/sandbox"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/login"
)

// As root, the broker and the agent are two Unix users. Otherwise they only have separate homes.
var apart = os.Getuid() == 0

var allowAcme = []string{"--allow", "acme/*"}

const curl = `curl -sS --unix-socket "$SOCKET" `

// sharedGh is a folder with a copy of gh that every user can run.
var sharedGh = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(binDir, "shared")
	return dir, exec.Command("sh", "-c", `mkdir -m 755 "$0" && install -m 755 "$(command -v gh)" "$0"`, dir).Run()
})

// serve leaves the machine's user with no token, behind a broker.
func (m *machine) serve(args ...string) {
	m.t.Helper()
	dir, err := sharedGh()
	check(m.t, err)
	m.broker, err = m.HandToBroker(filepath.Join(binDir, "safegh"), apart, args...)
	check(m.t, err)
	m.setenv("SOCKET", m.broker.Socket)
	m.setenv("BROKER_HOME", m.broker.Home)
	m.setenv("PATH", strings.Join([]string{binDir, dir, os.Getenv("PATH")}, string(os.PathListSeparator)))
}

// asBroker runs a line that has to succeed as the broker's user, at a terminal where "y" is typed.
func (m *machine) asBroker(line string) string {
	m.t.Helper()
	cmd := m.broker.Command("bash", "-c", line)
	cmd.Env = append(cmd.Env, m.env...)
	r := m.typeInto(cmd, "y\n")
	if r.code != 0 {
		m.t.Fatalf("%s\n%s", line, r)
	}
	return r.stdout
}

func (m *machine) brokersJournal() (entries []journal.Entry) {
	m.t.Helper()
	out, err := m.broker.Command(filepath.Join(binDir, "safegh"), "log", "--json").Output()
	check(m.t, err)
	check(m.t, json.Unmarshal(out, &entries))
	return entries
}

func (m *machine) expect(line string, code int, texts ...string) {
	m.t.Helper()
	r := m.run(line)
	for _, text := range append(texts, "") {
		if r.code != code || !strings.Contains(r.stdout+r.stderr, text) {
			m.t.Errorf("%s: want exit %d and %q\n%s", line, code, text, r)
		}
	}
}

func runBrokered(t *testing.T, scenarios []scenario) {
	for i, s := range scenarios {
		if s.serve == nil {
			scenarios[i].serve = allowAcme
		}
	}
	runScenarios(t, scenarios)
}

func TestBrokersClients(t *testing.T) {
	full := says("safegh: refused (foreign-owner): stranger/widgets", "as the broker's user: safegh grant stranger/widgets")
	const byHand = `safegh connect --undo && gh config set http_unix_socket "$SOCKET" && export GH_TOKEN=dummy && `
	// create makes a repository in mona's or acme's name, and then writes to a stranger's.
	create := func(selection string) string {
		owner := map[bool]string{true: "orgs/acme", false: "user"}[strings.HasPrefix(selection, "url:")]
		return `gh api graphql -f id=$(gh api ` + owner + ` -q .node_id) -f query='mutation($id:ID){createRepository(input:{ownerId:$id,name:"notes",visibility:PRIVATE,` +
			`description:"https://github.com/stranger/widgets"}){repository{` + selection + `}}}' | grep -q stranger/widgets && gh label create urgent -R stranger/widgets`
	}
	runBrokered(t, []scenario{
		{line: "gh pr comment 7 --body Rebased.", writes: "addComment"},
		{line: "gh pr comment 7 --body Rebased. >/dev/null", writes: "addComment"},
		{name: "the broker's own files do not show", line: `gh pr comment 7 --body "$BROKER_HOME/.config/gh/hosts.yml"`, writes: "addComment"},
		{line: "gh auth status", says: says("mona")},
		{line: "gh release upload v1.0.0 README.md", writes: "POST"},
		{line: "gh release download v1.0.0", then: authorized("api.github.com")},
		{line: "gh pr comment 7 --body Rebased. -R stranger/widgets", code: 1, says: full},
		{line: "gh label create urgent -R stranger/widgets", code: 1, says: full},
		{line: "gh api repos/stranger/widgets/labels -f name=urgent", code: 1, says: full},
		{name: "an extension", setup: extension("gh pr comment 7 --body Rebased. && gh issue close 1 -R stranger/widgets"), line: "gh try", code: 1, says: full, writes: "addComment"},
		{line: curl + "http://api.github.com/user", says: says("mona")},
		{line: curl + `http://api.github.com/repos/acme/widgets/labels -d '{"name":"urgent"}'`, writes: "POST"},
		{line: curl + `http://api.github.com/repos/stranger/widgets/labels -d '{"name":"urgent"}'`, says: full},
		{line: "safegh pr reply 7 --match 'nil deref' --body Guarded. --resolve", writes: "addPullRequestReviewThreadReply resolveReviewThread"},
		{name: "outside a checkout", line: "cd ~ && " + comment + " -R acme/widgets", writes: "addComment"},
		{name: "set up by hand", line: byHand + comment, writes: "addComment"},
		{name: "set up by hand, and refused", serve: says("--read-only"), line: "{ " + byHand + "true; } >out && " + comment, rule: "read-only"},
		{name: "the checkout confers nothing", serve: []string{}, line: comment, rule: "foreign-owner"},
		{name: "nor does the client's policy", line: `echo 'allow = ["stranger"]' >~/.config/safegh/policy.toml && ` + comment + " -R stranger/widgets", rule: "foreign-owner"},
		{name: "read-only", serve: says("--allow", "acme", "--read-only"), before: "gh pr view 7", line: "safegh pr reply 7 --line 42 --body Guarded.", code: 3, says: says("(read-only)")},
		{name: "a dry run spends nothing", serve: says("--allow", "acme", "--write-budget", "1"), line: "safegh --dry-run label create a && safegh label create a", writes: "POST"},
		{name: "a file's name as the body", line: "safegh pr comment 7 --body ./README.md", rule: "bad-body", says: says("--body-file")},
		{name: "a text passed off as a new repository's link", line: create(`url:description owner{url}`), code: 1, says: full, writes: "createRepository"},
		{name: "a link that leads on from a new repository", line: create(`owner{repository(name:"widgets"){parent{url}}}`), policy: "account = ['repos']", code: 1, says: full, writes: "createRepository"},
		{
			name: "JSON stays JSON", line: curl + `http://api.github.com/repos/acme/widgets -H 'X_HTTP_Method_Override: DELETE' -d '{"description":"&_method=DELETE&"}' -X PATCH`, writes: "PATCH",
			then: func(m *machine, _ result) {
				requests := m.GitHub.Requests()
				if h := requests[len(requests)-1].Header; !strings.HasPrefix(h.Get("Content-Type"), "application/json") || h.Get("X_HTTP_Method_Override") != "" {
					m.t.Errorf("GitHub got %v", h)
				}
			},
		},
		{
			name: "a finding that is not the broker's", line: "safegh api user", omits: says("refused"),
			faults: faults(fakegithub.Fault{Status: 200, Body: "{}", Header: http.Header{"X-Safegh-Finding": {`{"refusal":{"Rule":"read-only"}}`}}}),
		},
		{name: "GitHub cannot be reached", line: "safegh api repos/acme/widgets", faults: faults(fakegithub.Fault{Drop: true, Times: fakegithub.Always}), code: 1, says: says("cannot reach api.github.com")},
	})
}

func TestBrokerKeepsItsToken(t *testing.T) {
	redirect := func(to string) []fakegithub.Fault {
		return faults(fakegithub.Fault{Path: "/logs", Status: 302, Location: to})
	}
	const logs = "safegh api repos/acme/widgets/actions/runs/1/logs"
	reached := func(host string) func(*machine, result) {
		return func(m *machine, r result) {
			if requests := m.GitHub.Requests(); requests[len(requests)-1].Host != host {
				m.t.Errorf("the last request went to %s", requests[len(requests)-1].Host)
			}
			authorized("api.github.com")(m, r)
		}
	}
	scenarios := []scenario{
		{line: "gh auth token && gh auth status --show-token && ! grep -r gho_[^h] ~/.config"},
		{line: "safegh api https://example.com/", rule: "other-host", then: authorized()},
		{line: curl + "http://api.github.com.example.com/user", says: says("other-host"), then: authorized()},
		{line: curl + "http://api.github.com:8443/user", says: says("other-host"), then: authorized()},
		{line: curl + "http://github.com/settings/tokens", then: authorized()},
		{line: curl + "http://raw.githubusercontent.com/acme/widgets/main/README.md", omits: says("refused"), then: authorized()},
		{line: curl + "-X TRACE http://api.github.com/user", says: says("bad-request"), then: authorized()},
		{line: curl + "http://mine.blob.core.windows.net/x", says: says("other-host")},
		{name: "a redirect elsewhere", faults: redirect("https://example.com/x"), line: logs, rule: "other-host", then: reached("api.github.com")},
		{name: "a redirect to storage", faults: redirect("https://results.blob.core.windows.net/x?sig=1"), line: logs + " || true", omits: says("refused"), then: reached("results.blob.core.windows.net")},
		{
			name: "a Server's web pages", host: fakegithub.EnterpriseHost, serve: says("--read-only"), then: authorized(),
			line: curl + "--path-as-is http://ghes.example.com/{settings,api/v3/../../settings,settings/../api/v3/user,settings%2f..%2fapi/v3/user,api%2fv3/user}",
		},
		{name: "the client's own token", line: "safegh api user -H 'Authorization: token " + fakegithub.ProjectToken + "'", then: authorized("api.github.com")},
		{
			name: "an answer that echoes it", line: "gh api -i user", says: says("****"),
			faults: faults(fakegithub.Fault{Status: 200, Body: `{"sent":"` + fakegithub.Token + `"}`, Header: http.Header{"X-Echo": {fakegithub.Token}}}),
		},
	}
	for _, path := range []string{"app/installations/1/access_tokens", "repos/acme/widgets/actions/runners/registration-token", "orgs/acme/actions/runners/generate-jitconfig", "applications/x/token", "Applications/x/token/scoped"} {
		scenarios = append(scenarios, scenario{policy: "[rules]\nadmin-action = 'off'", line: "safegh api -X POST " + path, rule: "admin-action", then: authorized()})
	}
	runBrokered(t, scenarios)
}

func TestBrokerIsAnotherUser(t *testing.T) {
	if !apart {
		t.Skip("it takes root to act as two users")
	}
	m := newMachine(t)
	m.policy(`allow = ["acme"]`)
	m.serve()
	for _, line := range []string{
		`cat "$BROKER_HOME/.config/gh/hosts.yml"`, `echo >>"$BROKER_HOME/.config/safegh/policy.toml"`, `rm -f "$SOCKET"`,
		fmt.Sprintf("cat /proc/%d/environ", m.broker.Process.Process.Pid), "curl -sSv --unix-socket " + m.GitHub.Socket() + " http://api.github.com/user 2>&1 | grep denied && false",
	} {
		m.expect(line, 1, "Permission denied")
	}
	m.must(comment)
	if e := m.brokersJournal()[0]; e.UID == nil || *e.UID != sandbox.AgentUID || e.Outcome != journal.Sent {
		t.Errorf("the journal has %+v", e)
	}
	outsider := m.bash(curl + "http://api.github.com/user")
	outsider.Dir, outsider.SysProcAttr = "/", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 61003, Gid: 61003}}
	if out, err := outsider.Output(); err == nil {
		t.Errorf("a user outside the socket's group got %s", out)
	}

	m.expect("safegh doctor | grep broker", 0, "ok    broker")
	m.expect("safegh doctor | grep warn", 1)
	m.expect("GH_TOKEN="+fakegithub.ProjectToken+" safegh doctor | grep ^warn", 0, "in GH_TOKEN")
	m.expect("mkdir ~/.ssh && echo '-----BEGIN OPENSSH PRIVATE KEY-----' >~/.ssh/work && safegh doctor | grep ^warn", 0, ".ssh/work")
	m.expect("MCP_PAT="+fakegithub.ProjectToken+" safegh doctor | grep ^warn", 0, "in MCP_PAT")
	m.must("git config http.https://github.com/.extraheader 'AUTHORIZATION: basic eDp5' && git remote add old https://" + fakegithub.ProjectToken + "@github.com/acme/widgets")
	m.expect("safegh doctor | grep ^warn", 0, ".extraheader", "remote.old.url")
	m.asBroker("chmod a+x ~ ~/.config && chmod 777 ~/.config/safegh")
	m.expect("safegh doctor | grep ^warn", 0, "policy.toml")
	m.asBroker("chmod -R a+rwX ~")
	m.expect("safegh doctor | grep ^warn", 0, "hosts.yml", "policy.toml")
}

func TestBrokerNeedsNoRestart(t *testing.T) {
	m := newMachine(t)
	m.serve(allowAcme...)
	const foreign = comment + " -R stranger/widgets"
	m.expect(foreign, 3)
	m.asBroker("safegh grant stranger/widgets")
	m.expect(foreign, 0)
	m.asBroker("safegh revoke")
	m.expect(foreign, 3)
	m.asBroker(`echo 'allow = ["stranger"]' >~/.config/safegh/policy.toml`)
	m.expect(foreign, 0)
	m.asBroker(`echo 'allow = [' >~/.config/safegh/policy.toml`)
	m.expect(comment, 3, "(bad-policy)")
	m.expect("gh pr view 7", 0)
}

func TestWriteBudget(t *testing.T) {
	m := newMachine(t)
	args := []string{"--allow", "acme", "--write-budget", "2"}
	m.serve(args...)
	m.expect(comment+" -R stranger/widgets", 3, "(foreign-owner)")
	m.must(comment + " && " + comment)
	m.expect(comment, 3, "(write-budget)", "room again in")
	m.expect("gh pr view 7", 0)

	m.broker.Kill() // the next takes over the stale socket
	check(t, m.broker.Start(args...))
	m.expect(comment, 3, "(write-budget)")
	m.asBroker("safegh grant --rule write-budget")
	m.expect(comment, 0)
	if n := len(m.arrived()); n != 3 {
		t.Errorf("%d writes arrived", n)
	}
}

func TestBrokerStartsAndStops(t *testing.T) {
	m := newMachine(t)
	m.expect("safegh serve", 1, "--socket")
	m.expect("safegh serve --socket README.md", 1, "not a socket")
	m.expect("safegh serve --socket s --allow 'a b'", 1, "a b")
	m.expect("safegh serve --socket s --allow ghes.example.com/acme", 1, "has no login", "--allow github.com/acme")
	m.expect("safegh connect nowhere", 1, "no broker answers")
	m.serve(allowAcme...)
	m.expect("safegh serve --socket ~/s", 4, "a token of its own")
	m.asBroker(`! safegh serve --socket "$SOCKET"`)

	m.GitHub.Reset()
	m.GitHub.SetLatency(300 * time.Millisecond)
	inFlight := m.bash(curl + `--fail http://api.github.com/repos/acme/widgets/labels -d '{"name":"urgent"}'`)
	check(t, inFlight.Start())
	for deadline := time.Now().Add(time.Minute); len(m.GitHub.Requests()) == 0 && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	check(t, m.broker.Process.Process.Signal(syscall.SIGTERM))
	check(t, inFlight.Wait())
	check(t, m.broker.Process.Wait())
	if _, err := os.Stat(m.broker.Socket); err == nil || len(m.arrived()) != 1 {
		t.Errorf("the socket is left, or %v arrived", m.arrived())
	}
	m.expect(comment, 1)
	m.expect("safegh doctor | grep broker", 0, "FAIL")
}

func TestBrokerLimits(t *testing.T) {
	m := newMachine(t)
	m.serve(allowAcme...)
	send := func(text string) net.Conn {
		conn, err := net.Dial("unix", m.broker.Socket)
		check(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		_, _ = io.WriteString(conn, text) // it may be cut off
		return conn
	}
	const post = "POST /graphql HTTP/1.1\r\nHost: api.github.com\r\n"
	for request, want := range map[string]string{
		post + "X: " + strings.Repeat("x", 80<<10) + "\r\n\r\n": "431",
		post + "Content-Length: 3000000000\r\n\r\n":             "413",
	} {
		if status, _ := bufio.NewReader(send(request)).ReadString('\n'); !strings.Contains(status, want) {
			t.Errorf("got %q, want %s", status, want)
		}
	}
	// Only a body of unstated length is read as far as the limit.
	zeros, err := os.Open("/dev/zero")
	check(t, err)
	defer zeros.Close()
	upload := fmt.Sprintf("http://uploads.github.com/repos/acme/widgets/releases/%d/assets?name=zeros", m.GitHub.Repo("acme/widgets").List("releases")[0].DatabaseID)
	if !testing.Short() {
		resp, err := (&http.Client{Transport: login.SocketTransport(m.broker.Socket)}).Post(upload, "application/zip", io.LimitReader(zeros, 2<<30+1))
		if check(t, err); resp.StatusCode != http.StatusRequestEntityTooLarge {
			t.Errorf("got %s, want 413", resp.Status)
		}
	}
	for range 20 {
		send(post + "Content-Length: 99\r\n\r\n{")
	}
	send(post + "Content-Length: 50331648\r\n\r\n" + strings.Repeat(" ", 1<<20)) // it takes all the room for large bodies
	for range 300 {
		send("GET /")
	}
	m.must(comment)
}

func TestBrokersMemoryIsBounded(t *testing.T) {
	if sandbox.Racing() {
		t.Skip("the race detector multiplies the memory used")
	}
	m := newMachine(t)
	m.serve(allowAcme...)
	status := fmt.Sprintf("/proc/%d/status", m.broker.Process.Process.Pid)
	if _, err := os.Stat(status); err != nil || testing.Short() {
		t.Skip("it takes time, and /proc to read a peak")
	}
	const clients, size = 48, 15 << 20
	text := `{"body":"` + strings.Repeat("a", size)
	m.GitHub.Inject(fakegithub.Fault{Path: "/large", Status: 200, Body: text + `"}`, Times: fakegithub.Always})
	client := &http.Client{Transport: login.SocketTransport(m.broker.Socket)}
	var group sync.WaitGroup
	expect := func(want int) func(*http.Response, error) {
		return func(resp *http.Response, err error) {
			if err == nil {
				_, err = io.Copy(io.Discard, resp.Body)
			}
			if err != nil || resp.StatusCode != want {
				t.Errorf("got %v and %v, want %d", resp, err, want)
			}
		}
	}
	for range clients {
		group.Go(func() { expect(200)(client.Get("http://api.github.com/large")) })
		group.Go(func() {
			expect(412)(client.Post("http://api.github.com/repos/acme/widgets/issues", "application/json", strings.NewReader(text)))
		})
	}
	group.Wait()
	figures, err := os.ReadFile(status)
	check(t, err)
	var peakKB int
	_, peak, _ := strings.Cut(string(figures), "VmHWM:")
	_, err = fmt.Sscan(peak, &peakKB)
	check(t, err)
	if t.Logf("peak: %d MB", peakKB>>10); peakKB<<10 > clients*size {
		t.Errorf("the peak was %d MB, which is half of all that passed", peakKB>>10)
	}
}

func TestSocketActivation(t *testing.T) {
	m := newMachine(t)
	m.serve(allowAcme...)
	m.broker.Kill()
	activate := func(address string) error {
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: address})
		check(t, err)
		t.Cleanup(func() { _ = listener.Close() })
		f, err := listener.File()
		check(t, err)
		defer f.Close()
		cmd := m.broker.Command("sh", "-c", `LISTEN_PID=$$ LISTEN_FDS=1 exec "$0" serve --allow acme`, filepath.Join(binDir, "safegh"))
		cmd.ExtraFiles = []*os.File{f}
		return m.broker.StartAs(cmd)
	}
	if runtime.GOOS == "linux" {
		if err := activate("@" + m.broker.Socket); err == nil || !strings.Contains(err.Error(), "has a file") {
			t.Fatalf("a socket that anyone can reach gave %v", err)
		}
	}
	check(t, os.Remove(m.broker.Socket))
	check(t, activate(m.broker.Socket))
	check(t, os.Chmod(m.broker.Socket, 0o666))
	m.must(comment)
	check(t, m.broker.Process.Process.Signal(syscall.SIGTERM))
	check(t, m.broker.Process.Wait())
	m.must(`test -S "$SOCKET"`) // it is systemd's
}

func TestBrokerWithSeveralLogins(t *testing.T) {
	m := newMachine(t)
	m.serve(allowAcme...)
	m.broker.Kill()
	cmd := m.broker.Command(filepath.Join(binDir, "safegh"), m.broker.Process.Args[1:]...)
	cmd.Env = append(cmd.Env, "GH_TOKEN="+fakegithub.ProjectToken, "GH_HOST="+fakegithub.EnterpriseHost, "GH_ENTERPRISE_TOKEN="+fakegithub.FullToken)
	check(t, m.broker.StartAs(cmd))
	m.GitHub.Reset()
	m.expect(`safegh connect "$SOCKET"`, 0, "reach github.com", "reach ghes.example.com")
	m.must(comment)
	m.expect(comment+" -R ghes.example.com/acme/widgets", 3, "(foreign-owner)")
	for _, r := range m.GitHub.Requests() {
		if want := map[string]string{"api.github.com": fakegithub.ProjectToken, fakegithub.EnterpriseHost: fakegithub.FullToken}[r.Host]; r.Authorization != "token "+want {
			t.Errorf("%s was sent %q", r.Host, r.Authorization)
		}
	}

	m.broker.Kill()
	check(t, m.broker.Start())
	m.must(`safegh connect "$SOCKET" && gh auth status && ! grep -r ghes ~/.config/gh ~/.config/safegh/git.conf`)
}
