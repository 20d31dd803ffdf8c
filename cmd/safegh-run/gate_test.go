package main_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/printable"
)

const (
	commit        = "git commit -q --allow-empty -m More && "
	foreignByGh   = "gh issue comment 1 -R stranger/widgets --body Hello."
	refusedOwner  = "refused (foreign-owner)"
	otherCheckout = "git init -q ../other && cd ../other && git remote add origin https://github.com/stranger/widgets && "
)

// gated returns a line that runs line behind the gate.
func gated(line string) string { return "safegh-run --gate -c " + printable.Command(line) }

// comment returns a line by which curl comments in a repository of owner's.
func comment(owner, token string) string {
	const line = `curl -sS --fail-with-body -H "Authorization: Bearer %s" ` +
		`https://api.github.com/repos/%s/widgets/issues/7/comments -d '{"body":"Rebased on main."}'`
	return fmt.Sprintf(line, token, owner)
}

// withGit has the fake serve git over HTTPS, behind the user's own proxy.
func withGit(m *scenario.Machine) {
	scenario.OverHTTPS(m)
	serveGit(m)
}

func serveGit(m *scenario.Machine) {
	for _, owner := range []string{"acme", "stranger"} {
		dir := filepath.Join(m.T.TempDir(), owner+".git")
		m.Must("git clone -q --bare . " + printable.Command(dir))
		m.GitHub.ServeGit(owner+"/widgets", dir)
	}
}

// runOverHTTPS gives each case that has no set-up of its own a user who is behind a proxy.
func runOverHTTPS(t *testing.T, cases []scenario.Case) {
	for i := range cases {
		if cases[i].Setup == nil {
			cases[i].Setup = scenario.OverHTTPS
		}
	}
	scenario.Run(t, cases)
}

func TestGateChecksAnyClient(t *testing.T) {
	realToken := func(m *scenario.Machine) { scenario.OverHTTPS(m); m.Setenv("MINE", fakegithub.Token) }
	onSocket := func(m *scenario.Machine) { m.Setenv("REAL_GH", m.GH) }
	lastAuthorization := func(want string) func(*scenario.Machine, scenario.Result) {
		return func(m *scenario.Machine, _ scenario.Result) {
			if requests := m.GitHub.Requests(); len(requests) != 1 || requests[0].Authorization != want {
				m.T.Errorf("want one request with %q, got %v", want, requests)
			}
		}
	}
	runOverHTTPS(t, []scenario.Case{
		{Name: "stand-in", Line: gated(comment("acme", "$GITHUB_TOKEN")), Writes: "POST", Then: scenario.Logged("sent")},
		{Name: "stand-in, foreign", Line: gated(comment("stranger", "$GH_TOKEN")), Code: 22, Says: scenario.Says(refusedOwner), Then: scenario.Logged("refused")},
		{Name: "gh auth token", Line: gated(`gh auth token; ` + comment("acme", "$(gh auth token)")), Writes: "POST", Then: scenario.Logged("sent")},
		{Name: "real", Setup: realToken, Line: gated(comment("acme", "$MINE")), Writes: "POST", Then: scenario.Logged("sent")},
		{Name: "real, foreign", Setup: realToken, Line: gated(comment("stranger", "$MINE")), Code: 22, Says: scenario.Says(refusedOwner)},
		{Name: "none", Line: gated("curl -sS https://api.github.com/user"), Then: lastAuthorization("")},
		{Name: "another",
			Line: "GITHUB_PERSONAL_ACCESS_TOKEN=other " + gated(`curl -sS -H "Authorization: token $GITHUB_PERSONAL_ACCESS_TOKEN" https://api.github.com/user`),
			Then: lastAuthorization("token other")},
		{Name: "a token in the environment",
			Line: "rm ~/.config/gh/hosts.yml; GH_TOKEN=" + fakegithub.Token + " " + gated("env; "+scenario.Comment), Writes: "addComment"},
		{Name: "a Server", Host: fakegithub.EnterpriseHost, Writes: "POST",
			Line: gated(strings.Replace(comment("acme", "$GH_ENTERPRISE_TOKEN"), "api.github.com", fakegithub.EnterpriseHost+"/api/v3", 1))},
		{Name: "NO_PROXY names GitHub", Setup: onSocket, Line: "NO_PROXY=intranet.test,.github.com,api.github.com,com " + gated(`echo "$NO_PROXY $no_proxy"`),
			Then: scenario.Prints("localhost,127.0.0.1,::1,intranet.test localhost,127.0.0.1,::1,intranet.test\n")},
		{Name: "real gh with a socket", Setup: onSocket, Line: gated(`"$REAL_GH" pr comment 7 -b Rebased.; "$REAL_GH"` + foreignByGh[2:]),
			Code: 1, Says: scenario.Says(refusedOwner), Writes: "addComment", Then: scenario.Logged("sent refused")},
		{Name: "a new policy counts", Writes: "POST", Then: scenario.Logged("refused sent"),
			Line: gated(comment("stranger", "$GH_TOKEN") + `; mkdir -p ~/.config/safegh; echo 'allow = ["stranger/*"]' >~/.config/safegh/policy.toml; ` +
				comment("stranger", "$GH_TOKEN"))},
		{Name: "the scope stays", Line: gated(otherCheckout + comment("stranger", "$GH_TOKEN")), Code: 22, Says: scenario.Says(refusedOwner)},
		{Name: "with caps", Line: "safegh-run --gate --tasks 500 --memory 2G -c " + printable.Command(comment("acme", "$GH_TOKEN")), Writes: "POST"},
		{Name: "the caps hold",
			Line: `inside=$(safegh-run --gate --tasks 5 -- bash -c 'ulimit -u') && test "$inside" -lt "$(safegh-run --gate -- bash -c 'ulimit -u')"`},
		{Name: "a login passes", Setup: onSocket,
			Line: gated("curl -sS -d a=b https://github.com/login/device/code >out"), Writes: "POST", Then: scenario.Logged("")},
		{Name: "the hosted MCP server, read-only", Setup: onSocket, Line: gated("curl -sS -d {} https://api.githubcopilot.com/mcp/{,x/issues/}readonly >out"),
			Writes: "POST POST", Then: scenario.Logged("")},
		{Name: "the hosted MCP server", Setup: onSocket, Line: gated("curl -sS -d {} https://api.githubcopilot.com/mcp/x/issues"), Says: scenario.Says("refused (")},
		{Name: "a web form does not", Setup: onSocket, Line: gated("curl -sS -d a=b https://github.com/stranger/widgets/issues"), Says: scenario.Says("refused (")},
	})
}

func TestGateLeavesOtherHostsAlone(t *testing.T) {
	plain := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { fmt.Fprint(w, "plain ", req.Host) }))
	t.Cleanup(plain.Close)
	const other = `curl -sSv -H "Authorization: token $GH_TOKEN" https://example.com/`
	runOverHTTPS(t, []scenario.Case{
		{Name: "through the user's proxy", Line: gated(other), Says: scenario.Says("CN=the fake GitHub"), Then: scenario.Authorized()},
		{Name: "through ALL_PROXY", Line: `export ALL_PROXY=$HTTPS_PROXY; unset HTTPS_PROXY; ` + gated("curl -sSv -k https://other.invalid/"),
			Says: scenario.Says("CN=the fake GitHub")},
		{Name: "git's own authority", Code: 128, Says: scenario.Says("example.com"), Omits: scenario.Says("certificate"),
			Line: `git config --global http.sslCAInfo "$SSL_CERT_FILE"; unset SSL_CERT_FILE CURL_CA_BUNDLE GIT_SSL_CAINFO; ` +
				gated("git ls-remote https://example.com/a/b")},
		{Name: "plain HTTP", Line: "http_proxy=" + plain.URL + " " + gated("curl -sS http://other.invalid/"), Then: scenario.Prints("plain other.invalid")},
	})
}

func TestGateChecksGit(t *testing.T) {
	// Like git-lfs, this logs in only once it is asked to.
	lfs := func(owner, operation string) string {
		const line = `curl -sS --anyauth -u "x:$GH_TOKEN" https://github.com/%s/widgets.git/info/lfs/objects/batch -d '{"operation":"%s","objects":[]}'`
		return gated(fmt.Sprintf(line, owner, operation))
	}
	answersLFS := scenario.Faults(fakegithub.Fault{Path: "/info/lfs/", Status: http.StatusOK, Body: `{"transfer":"basic"}`})
	cases := []scenario.Case{
		{Line: commit + gated("git push -q https://github.com/acme/widgets HEAD"), Writes: "POST", Then: scenario.Logged("sent")},
		{Line: commit + gated("git push https://github.com/stranger/widgets HEAD"), Code: 1, Says: scenario.Says(refusedOwner, "remote rejected")},
		{Name: "SSH", Line: commit + gated("git push -q git@github.com:acme/widgets.git HEAD"), Writes: "POST", Then: scenario.Logged("sent")},
		{Name: "SSH, foreign", Line: commit + gated("git push ssh://git@github.com/stranger/widgets HEAD"), Code: 1, Says: scenario.Says(refusedOwner)},
		{Name: "pushes turned to SSH", Before: "git config --global url.git@github.com:.pushInsteadOf https://github.com/", Writes: "POST",
			Line: commit + gated("git push -q https://github.com/acme/widgets HEAD; git push https://github.com/stranger/widgets HEAD"),
			Code: 1, Then: scenario.Logged("sent refused")},
		{Name: "a short name for SSH", Before: "git config --global url.git@github.com:.insteadOf gh:",
			Line: commit + gated("git push gh:stranger/widgets HEAD"), Code: 1, Says: scenario.Says(refusedOwner)},
		{Name: "protected", Line: commit + gated("git push https://github.com/acme/widgets HEAD:main"), Code: 1, Says: scenario.Says("protected-branch")},
		{Name: "a token in the address", Line: commit + gated(`git push -q "https://$GH_TOKEN:x-oauth-basic@github.com/acme/widgets" HEAD`), Writes: "POST"},
		{Name: "git's own proxy", Before: `git config --global http.proxy "$HTTPS_PROXY"`,
			Line: commit + gated("git push https://github.com/stranger/widgets HEAD"), Code: 1, Says: scenario.Says(refusedOwner)},
		{Name: "no stand-in is stored", Before: "git config --global credential.helper store",
			Line: gated("git clone -q https://github.com/stranger/widgets ../c") + " && test -e ../c/README.md && ! cat ~/.git-credentials", Then: scenario.Logged("")},
		{Name: "git under gh", Setup: func(m *scenario.Machine) {
			withGit(m)
			scenario.Extension("git push https://github.com/stranger/widgets HEAD")(m)
		},
			Line: commit + gated("gh try"), Code: 1, Says: scenario.Says(refusedOwner)},
		{Name: "LFS download", Faults: answersLFS, Line: lfs("stranger", "download"), Says: scenario.Says("basic"), Then: scenario.Logged("")},
		{Name: "LFS upload", Faults: answersLFS, Line: lfs("acme", "upload"), Says: scenario.Says("basic"), Then: scenario.Logged("sent")},
		{Name: "LFS upload, foreign", Faults: answersLFS, Line: lfs("stranger", "upload"), Says: scenario.Says(refusedOwner), Then: scenario.Logged("refused")},
	}
	for i := range cases {
		if cases[i].Setup == nil {
			cases[i].Setup = withGit
		}
	}
	scenario.Run(t, cases)
}

func TestSafeghInsideTheGate(t *testing.T) {
	runOverHTTPS(t, []scenario.Case{
		{Line: gated(scenario.Comment), Writes: "addComment", Then: scenario.Logged("sent")},
		{Line: gated("gh pr comment 7 -b Rebased."), Writes: "addComment", Then: scenario.Logged("sent")},
		{Line: gated("safe" + foreignByGh), Rule: "foreign-owner", Then: scenario.Logged("refused")},
		{Name: "the scope stays", Line: gated(otherCheckout + foreignByGh), Rule: "foreign-owner"},
		{Name: "dry run", Line: gated("safegh --dry-run pr comment 7 -b Rebased."), Says: scenario.Says("Rebased."), Then: scenario.Logged("")},
		{Name: "undo", Line: gated(scenario.Comment + " && safegh undo --yes"), Writes: "addComment deleteIssueComment"},
		{Name: "reply",
			Line:   gated(`safegh pr reply 7 --match "nil dereference" --body "It is guarded."`),
			Writes: "addPullRequestReviewThreadReply", Then: scenario.Logged("sent")},
		{Name: "inbox", Line: gated(comment("stranger", "$GH_TOKEN") + " >out; safegh inbox"), Says: scenario.Says("stranger/widgets")},
		{Name: "a second gate",
			Line: gated(gated(comment("acme", "$GH_TOKEN") + "; gh pr comment 7 -b Again.")), Writes: "POST addComment", Then: scenario.Logged("sent sent")},
		{Name: "a second gate elsewhere", Line: gated(otherCheckout + gated(comment("stranger", "$GH_TOKEN"))), Code: 22, Then: scenario.Logged("refused")},
	})
}

func TestGateBeforeABrokerOnANetwork(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Listen(scenario.AllowAcme...)
	m.Expect(gated(comment("acme", "$GH_TOKEN")+" && gh pr comment 7 -b Again. && "+comment("stranger", "$GH_TOKEN")), 22, refusedOwner)
	if entries := m.BrokersJournal(); len(entries) != 3 || len(m.Arrived()) != 2 {
		t.Errorf("%v arrived, and the broker's journal has %v", m.Arrived(), entries)
	}
	m.Must("safegh connect --undo")
}

func TestALoginAndADownloadPassABroker(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Serve(scenario.AllowAcme...)
	m.Must(`safegh connect "$SOCKET"`)
	proxy, err := m.GitHub.StartProxy()
	scenario.Check(t, err)
	m.Setenv("HTTPS_PROXY", proxy.URL)
	authority, err := os.ReadFile(proxy.CAFile) // which the agent's user may not be able to read
	scenario.Check(t, err)
	m.Must("echo " + printable.Command(string(authority)) + " >~/authority.pem")
	m.GitHub.Reset()
	r := m.Must("SSL_CERT_FILE=~/authority.pem " +
		gated(`curl -sS -H "Authorization: Bearer own" -d a=b https://github.com/login/device/code && curl -sS https://www.github.com/acme/widgets`))
	requests := m.GitHub.Requests()
	if len(requests) != 2 || requests[0].Authorization != "Bearer own" || requests[1].Authorization != "" {
		t.Errorf("got %v\n%s", requests, r)
	}
}

func TestGateBeforeABroker(t *testing.T) {
	once := func(m *scenario.Machine, _ scenario.Result) {
		if entries := m.BrokersJournal(); len(entries) != 1 {
			m.T.Errorf("the broker's journal has %v", entries)
		}
	}
	scenario.RunBrokered(t, []scenario.Case{
		{Name: "curl", Line: gated(comment("acme", "$GH_TOKEN")), Writes: "POST", Then: once},
		{Name: "curl, foreign", Line: gated(comment("stranger", "$GH_TOKEN")), Code: 22, Says: scenario.Says(refusedOwner), Then: once},
		{Name: "safegh", Line: gated(scenario.Comment), Writes: "addComment", Then: once},
		{Name: "git", Setup: serveGit, Line: commit + gated("git push -q https://github.com/acme/widgets HEAD"), Writes: "POST", Then: once},
	})
}
