package broker_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/sandbox"
	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/login"
)

const curl = `curl -sS --unix-socket "$SOCKET" `

func TestBrokersClients(t *testing.T) {
	full := scenario.Says("safegh: refused (foreign-owner): stranger/widgets", "as the broker's user: safegh grant stranger/widgets")
	const byHand = `safegh connect --undo && gh config set http_unix_socket "$SOCKET" && export GH_TOKEN=dummy && `
	// create makes a repository in mona's or acme's name, and then writes to a stranger's.
	create := func(selection string) string {
		owner := map[bool]string{true: "orgs/acme", false: "user"}[strings.HasPrefix(selection, "url:")]
		return `gh api graphql -f id=$(gh api ` + owner +
			` -q .node_id) -f query='mutation($id:ID){createRepository(input:{ownerId:$id,name:"notes",visibility:PRIVATE,` +
			`description:"https://github.com/stranger/widgets"}){repository{` + selection +
			`}}}' | grep -q stranger/widgets && gh label create urgent -R stranger/widgets`
	}
	scenario.RunBrokered(t, []scenario.Case{
		{Line: "gh pr comment 7 --body Rebased.", Writes: "addComment"},
		{Line: "gh pr comment 7 --body Rebased. >/dev/null", Writes: "addComment"},
		{Name: "the broker's own files do not show", Line: `gh pr comment 7 --body "$BROKER_HOME/.config/gh/hosts.yml"`, Writes: "addComment"},
		{Line: "gh auth status", Says: scenario.Says("mona")},
		{Line: "gh release upload v1.0.0 README.md", Writes: "POST"},
		{Line: "gh release download v1.0.0", Then: scenario.Authorized("api.github.com")},
		{Line: "gh pr comment 7 --body Rebased. -R stranger/widgets", Code: 1, Says: full},
		{Line: "gh label create urgent -R stranger/widgets", Code: 1, Says: full},
		{Line: "gh api repos/stranger/widgets/labels -f name=urgent", Code: 1, Says: full},
		{
			Name:   "an extension",
			Setup:  scenario.Extension("gh pr comment 7 --body Rebased. && gh issue close 1 -R stranger/widgets"),
			Line:   "gh try",
			Code:   1,
			Says:   full,
			Writes: "addComment",
		},
		{Line: curl + "http://api.github.com/user", Says: scenario.Says("mona")},
		{Line: curl + `http://api.github.com/repos/acme/widgets/labels -d '{"name":"urgent"}'`, Writes: "POST"},
		{Line: curl + `http://api.github.com/repos/stranger/widgets/labels -d '{"name":"urgent"}'`, Says: full},
		{Line: "safegh pr reply 7 --match 'nil deref' --body Guarded. --resolve", Writes: "addPullRequestReviewThreadReply resolveReviewThread"},
		{Name: "outside a checkout", Line: "cd ~ && " + scenario.Comment + " -R acme/widgets", Writes: "addComment"},
		{Name: "set up by hand", Line: byHand + scenario.Comment, Writes: "addComment"},
		{Name: "set up by hand, and refused", Serve: scenario.Says("--read-only"), Line: "{ " + byHand + "true; } >out && " + scenario.Comment, Rule: "read-only"},
		{Name: "the checkout confers nothing", Serve: []string{}, Line: scenario.Comment, Rule: "foreign-owner"},
		{
			Name: "nor does the client's policy",
			Line: `echo 'allow = ["stranger"]' >~/.config/safegh/policy.toml && ` + scenario.Comment + " -R stranger/widgets",
			Rule: "foreign-owner",
		},
		{
			Name:   "read-only",
			Serve:  scenario.Says("--allow", "acme", "--read-only"),
			Before: "gh pr view 7",
			Line:   "safegh pr reply 7 --line 42 --body Guarded.",
			Code:   3,
			Says:   scenario.Says("(read-only)"),
		},
		{
			Name:   "a dry run spends nothing",
			Serve:  scenario.Says("--allow", "acme", "--write-budget", "1"),
			Line:   "safegh --dry-run label create a && safegh label create a",
			Writes: "POST",
		},
		{Name: "a file's name as the body", Line: "safegh pr comment 7 --body ./README.md", Rule: "bad-body", Says: scenario.Says("--body-file")},
		{Name: "a text passed off as a new repository's link", Line: create(`url:description owner{url}`), Code: 1, Says: full, Writes: "createRepository"},
		{
			Name:   "a link that leads on from a new repository",
			Line:   create(`owner{repository(name:"widgets"){parent{url}}}`),
			Policy: "account = ['repos']",
			Code:   1,
			Says:   full,
			Writes: "createRepository",
		},
		{
			Name:   "JSON stays JSON",
			Line:   curl + `http://api.github.com/repos/acme/widgets -H 'X_HTTP_Method_Override: DELETE' -d '{"description":"&_method=DELETE&"}' -X PATCH`,
			Writes: "PATCH",
			Then: func(m *scenario.Machine, _ scenario.Result) {
				requests := m.GitHub.Requests()
				if h := requests[len(requests)-1].Header; !strings.HasPrefix(h.Get("Content-Type"), "application/json") || h.Get("X_HTTP_Method_Override") != "" {
					m.T.Errorf("GitHub got %v", h)
				}
			},
		},
		{
			Name: "a finding that is not the broker's", Line: "safegh api user", Omits: scenario.Says("refused"),
			Faults: scenario.Faults(fakegithub.Fault{Status: 200, Body: "{}", Header: http.Header{"X-Safegh-Finding": {`{"refusal":{"Rule":"read-only"}}`}}}),
		},
		{
			Name:   "GitHub cannot be reached",
			Line:   "safegh api repos/acme/widgets",
			Faults: scenario.Faults(fakegithub.Fault{Drop: true, Times: fakegithub.Always}),
			Code:   1,
			Says:   scenario.Says("cannot reach api.github.com"),
		},
	})
}

func TestBrokerKeepsItsToken(t *testing.T) {
	redirect := func(to string) []fakegithub.Fault {
		return scenario.Faults(fakegithub.Fault{Path: "/logs", Status: 302, Location: to})
	}
	const logs = "safegh api repos/acme/widgets/actions/runs/1/logs"
	reached := func(host string) func(*scenario.Machine, scenario.Result) {
		return func(m *scenario.Machine, r scenario.Result) {
			if requests := m.GitHub.Requests(); requests[len(requests)-1].Host != host {
				m.T.Errorf("the last request went to %s", requests[len(requests)-1].Host)
			}
			scenario.Authorized("api.github.com")(m, r)
		}
	}
	scenarios := []scenario.Case{
		{Line: "gh auth token && gh auth status --show-token && ! grep -r gho_[^h] ~/.config"},
		{Line: "safegh api https://example.com/", Rule: "other-host", Then: scenario.Authorized()},
		{Line: curl + "http://api.github.com.example.com/user", Says: scenario.Says("other-host"), Then: scenario.Authorized()},
		{Line: curl + "http://api.github.com:8443/user", Says: scenario.Says("other-host"), Then: scenario.Authorized()},
		{Line: curl + "http://github.com/settings/tokens", Then: scenario.Authorized()},
		{Line: curl + "http://raw.githubusercontent.com/acme/widgets/main/README.md", Omits: scenario.Says("refused"), Then: scenario.Authorized()},
		{Line: curl + "-X TRACE http://api.github.com/user", Says: scenario.Says("bad-request"), Then: scenario.Authorized()},
		{Line: curl + "http://mine.blob.core.windows.net/x", Says: scenario.Says("other-host")},
		{Name: "a redirect elsewhere", Faults: redirect("https://example.com/x"), Line: logs, Rule: "other-host", Then: reached("api.github.com")},
		{
			Name:   "a redirect to storage",
			Faults: redirect("https://results.blob.core.windows.net/x?sig=1"),
			Line:   logs + " || true",
			Omits:  scenario.Says("refused"),
			Then:   reached("results.blob.core.windows.net"),
		},
		{
			Name: "a Server's web pages", Host: fakegithub.EnterpriseHost, Serve: scenario.Says("--read-only"), Then: scenario.Authorized(),
			Line: curl + "--path-as-is http://ghes.example.com/{settings,api/v3/../../settings,settings/../api/v3/user,settings%2f..%2fapi/v3/user,api%2fv3/user}",
		},
		{
			Name: "the client's own token",
			Line: "safegh api user -H 'Authorization: token " + fakegithub.ProjectToken + "'",
			Then: scenario.Authorized("api.github.com"),
		},
		{
			Name: "an answer that echoes it", Line: "gh api -i user", Says: scenario.Says("****"),
			Faults: scenario.Faults(fakegithub.Fault{Status: 200, Body: `{"sent":"` + fakegithub.Token + `"}`, Header: http.Header{"X-Echo": {fakegithub.Token}}}),
		},
	}
	for _, path := range []string{
		"app/installations/1/access_tokens", "repos/acme/widgets/actions/runners/registration-token", "orgs/acme/actions/runners/generate-jitconfig",
		"applications/x/token", "Applications/x/token/scoped",
	} {
		scenarios = append(scenarios, scenario.Case{
			Policy: "[rules]\nadmin-action = 'off'",
			Line:   "safegh api -X POST " + path,
			Rule:   "admin-action",
			Then:   scenario.Authorized(),
		})
	}
	scenario.RunBrokered(t, scenarios)
}

func TestBrokerIsAnotherUser(t *testing.T) {
	if !scenario.Apart {
		t.Skip("it takes root to act as two users")
	}
	m := scenario.NewMachine(t)
	m.Policy(`allow = ["acme"]`)
	m.Serve()
	for _, line := range []string{
		`cat "$BROKER_HOME/.config/gh/hosts.yml"`, `echo >>"$BROKER_HOME/.config/safegh/policy.toml"`, `rm -f "$SOCKET"`,
		fmt.Sprintf("cat /proc/%d/environ", m.Broker.Process.Process.Pid),
		"curl -sSv --unix-socket " + m.GitHub.Socket() + " http://api.github.com/user 2>&1 | grep denied && false",
	} {
		m.Expect(line, 1, "Permission denied")
	}
	m.Must(scenario.Comment)
	if e := m.BrokersJournal()[0]; e.UID == nil || *e.UID != sandbox.AgentUID || e.Outcome != journal.Sent {
		t.Errorf("the journal has %+v", e)
	}
	outsider := m.Bash(curl + "http://api.github.com/user")
	outsider.Dir, outsider.SysProcAttr = "/", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 61003, Gid: 61003}}
	if out, err := outsider.Output(); err == nil {
		t.Errorf("a user outside the socket's group got %s", out)
	}

	m.Expect("safegh doctor | grep broker", 0, "ok    broker")
	m.Expect("safegh doctor | grep ^warn", 1)
	m.Expect("GH_TOKEN="+fakegithub.ProjectToken+" safegh doctor | grep ^warn", 0, "in GH_TOKEN")
	m.Expect("mkdir ~/.ssh && echo '-----BEGIN OPENSSH PRIVATE KEY-----' >~/.ssh/work && safegh doctor | grep ^warn", 0, ".ssh/work")
	m.Expect("MCP_PAT="+fakegithub.ProjectToken+" safegh doctor | grep ^warn", 0, "in MCP_PAT")
	m.Must("git config http.https://github.com/.extraheader 'AUTHORIZATION: basic eDp5' && git remote add old https://" + fakegithub.ProjectToken +
		"@github.com/acme/widgets")
	m.Expect("safegh doctor | grep ^warn", 0, ".extraheader", "remote.old.url")
	m.AsBroker("chmod a+x ~ ~/.config && chmod 777 ~/.config/safegh")
	m.Expect("safegh doctor | grep ^warn", 0, "policy.toml")
	m.AsBroker("chmod -R a+rwX ~")
	m.Expect("safegh doctor | grep ^warn", 0, "hosts.yml", "policy.toml")
}

func TestAHostWithItsPort(t *testing.T) {
	scenario.RunBrokered(t, []scenario.Case{
		{Line: curl + `http://api.github.com/repos/acme/widgets/labels -H 'Host: api.github.com:80' -d '{"name":"urgent"}'`, Writes: "POST"},
		{Line: curl + `http://api.github.com/repos/stranger/widgets/labels -H 'Host: api.github.com:80' -d '{}'`, Says: scenario.Says("foreign-owner")},
	})
}

func TestBrokerNeedsNoRestart(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Serve(scenario.AllowAcme...)
	const foreign = scenario.Comment + " -R stranger/widgets"
	m.Expect(foreign, 3)
	m.AsBroker("safegh grant stranger/widgets")
	m.Expect(foreign, 0)
	m.AsBroker("safegh revoke")
	m.Expect(foreign, 3)
	m.AsBroker(`echo 'allow = ["stranger"]' >~/.config/safegh/policy.toml`)
	m.Expect(foreign, 0)
	m.AsBroker(`echo 'allow = [' >~/.config/safegh/policy.toml`)
	m.Expect(scenario.Comment, 3, "(bad-policy)")
	m.Expect("gh pr view 7", 0)
}

func TestWriteBudget(t *testing.T) {
	m := scenario.NewMachine(t)
	args := []string{"--allow", "acme", "--write-budget", "2"}
	m.Serve(args...)
	m.Expect(scenario.Comment+" -R stranger/widgets", 3, "(foreign-owner)")
	m.Must(scenario.Comment + " && " + scenario.Comment)
	m.Expect(scenario.Comment, 3, "(write-budget)", "room again in")
	m.Expect("gh pr view 7", 0)

	m.Broker.Kill() // the next takes over the stale socket
	scenario.Check(t, m.Broker.Start(args...))
	m.Expect(scenario.Comment, 3, "(write-budget)")
	m.AsBroker("safegh grant --rule write-budget")
	m.Expect(scenario.Comment, 0)
	if n := len(m.Arrived()); n != 3 {
		t.Errorf("%d writes arrived", n)
	}
}

func TestARestartKeepsEachMutationInTheBudget(t *testing.T) {
	m := scenario.NewMachine(t)
	args := []string{"--allow", "acme", "--write-budget", "11"}
	m.Serve(args...)
	m.Must(`gh pr view 7 --json id; for n in {1..10}; do all+="c$n:addComment(input:{subjectId:\$id,body:\"Note $n\"}){__typename} "; done
		gh api graphql -f id=$OWN_PR -f query="mutation(\$id:ID!){$all}"`)
	m.Broker.Kill()
	scenario.Check(t, m.Broker.Start(args...))
	m.Expect(scenario.Comment, 0)
	m.Expect(scenario.Comment, 3, "(write-budget)")
}

func TestBrokerStartsAndStops(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Expect("safegh serve", 1, "--socket")
	m.Expect("safegh serve --socket README.md", 1, "not a socket")
	m.Expect("safegh serve --socket run/s", 1, "run, does not exist")
	m.Expect("safegh serve --socket s --allow 'a b'", 1, "a b")
	m.Expect("safegh serve --socket s --allow ghes.example.com/acme", 1, "has no login", "on github.com: --allow acme")
	m.Expect("safegh connect nowhere", 1, "no broker answers")
	m.Serve(scenario.AllowAcme...)
	m.Expect("safegh serve --socket ~/s", 4, "a token of its own")
	m.AsBroker(`! safegh serve --socket "$SOCKET"`)

	m.GitHub.Reset()
	m.GitHub.SetLatency(300 * time.Millisecond)
	inFlight := m.Bash(curl + `--fail http://api.github.com/repos/acme/widgets/labels -d '{"name":"urgent"}'`)
	scenario.Check(t, inFlight.Start())
	for deadline := time.Now().Add(time.Minute); len(m.GitHub.Requests()) == 0 && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	scenario.Check(t, m.Broker.Process.Process.Signal(syscall.SIGTERM))
	scenario.Check(t, inFlight.Wait())
	scenario.Check(t, m.Broker.Process.Wait())
	if _, err := os.Stat(m.Broker.Socket); err == nil || len(m.Arrived()) != 1 {
		t.Errorf("the socket is left, or %v arrived", m.Arrived())
	}
	m.Expect(scenario.Comment, 1)
	m.Expect("safegh doctor | grep broker", 0, "FAIL")
}

func TestBrokerLimits(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Serve(scenario.AllowAcme...)
	send := func(text string) net.Conn {
		conn, err := net.Dial("unix", m.Broker.Socket)
		scenario.Check(t, err)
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
	scenario.Check(t, err)
	defer zeros.Close()
	upload := fmt.Sprintf("http://uploads.github.com/repos/acme/widgets/releases/%d/assets?name=zeros",
		m.GitHub.Repo("acme/widgets").List("releases")[0].DatabaseID)
	if !testing.Short() {
		resp, err := (&http.Client{Transport: login.SocketTransport(m.Broker.Socket)}).Post(upload, "application/zip", io.LimitReader(zeros, 2<<30+1))
		if scenario.Check(t, err); resp.StatusCode != http.StatusRequestEntityTooLarge {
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
	m.Must(scenario.Comment)
}

func TestBrokersMemoryIsBounded(t *testing.T) {
	if sandbox.Racing() {
		t.Skip("the race detector multiplies the memory used")
	}
	m := scenario.NewMachine(t)
	m.Serve(scenario.AllowAcme...)
	status := fmt.Sprintf("/proc/%d/status", m.Broker.Process.Process.Pid)
	if _, err := os.Stat(status); err != nil || testing.Short() {
		t.Skip("it takes time, and /proc to read a peak")
	}
	const clients, size = 48, 15 << 20
	text := `{"body":"` + strings.Repeat("a", size)
	m.GitHub.Inject(fakegithub.Fault{Path: "/large", Status: 200, Body: text + `"}`, Times: fakegithub.Always})
	client := &http.Client{Transport: login.SocketTransport(m.Broker.Socket)}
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
	scenario.Check(t, err)
	var peakKB int
	_, peak, _ := strings.Cut(string(figures), "VmHWM:")
	_, err = fmt.Sscan(peak, &peakKB)
	scenario.Check(t, err)
	if t.Logf("peak: %d MB", peakKB>>10); peakKB<<10 > clients*size {
		t.Errorf("the peak was %d MB, which is half of all that passed", peakKB>>10)
	}
}

func TestSocketActivation(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Serve(scenario.AllowAcme...)
	m.Broker.Kill()
	activate := func(address string) error {
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: address})
		scenario.Check(t, err)
		t.Cleanup(func() { _ = listener.Close() })
		f, err := listener.File()
		scenario.Check(t, err)
		defer f.Close()
		cmd := m.Broker.Command("sh", "-c", `LISTEN_PID=$$ LISTEN_FDS=1 exec "$0" serve --allow acme`, filepath.Join(scenario.BinDir, "safegh"))
		cmd.ExtraFiles = []*os.File{f}
		return m.Broker.StartAs(cmd)
	}
	if runtime.GOOS == "linux" {
		if err := activate("@" + m.Broker.Socket); err == nil || !strings.Contains(err.Error(), "has a file") {
			t.Fatalf("a socket that anyone can reach gave %v", err)
		}
	}
	scenario.Check(t, os.Remove(m.Broker.Socket))
	scenario.Check(t, activate(m.Broker.Socket))
	scenario.Check(t, os.Chmod(m.Broker.Socket, 0o666))
	m.Must(scenario.Comment)
	scenario.Check(t, m.Broker.Process.Process.Signal(syscall.SIGTERM))
	scenario.Check(t, m.Broker.Process.Wait())
	m.Must(`test -S "$SOCKET"`) // it is systemd's
}

func TestBrokerWithSeveralLogins(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Serve(scenario.AllowAcme...)
	m.Broker.Kill()
	cmd := m.Broker.Command(filepath.Join(scenario.BinDir, "safegh"), m.Broker.Process.Args[1:]...)
	cmd.Env = append(cmd.Env, "GH_TOKEN="+fakegithub.ProjectToken, "GH_HOST="+fakegithub.EnterpriseHost, "GH_ENTERPRISE_TOKEN="+fakegithub.FullToken)
	scenario.Check(t, m.Broker.StartAs(cmd))
	m.GitHub.Reset()
	m.Expect(`safegh connect "$SOCKET"`, 0, "reach github.com", "reach ghes.example.com")
	m.Must(scenario.Comment)
	m.Expect(scenario.Comment+" -R ghes.example.com/acme/widgets", 3, "(foreign-owner)")
	for _, r := range m.GitHub.Requests() {
		if want := map[string]string{"api.github.com": fakegithub.ProjectToken, fakegithub.EnterpriseHost: fakegithub.FullToken}[r.Host]; r.Authorization != "token "+
			want {
			t.Errorf("%s was sent %q", r.Host, r.Authorization)
		}
	}

	m.Broker.Kill()
	scenario.Check(t, m.Broker.Start())
	m.Must(`safegh connect "$SOCKET" && gh auth status && ! grep -r ghes ~/.config/gh ~/.config/safegh/git.conf`)
}
