package runner_test

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

func and(steps ...func(*scenario.Machine)) func(*scenario.Machine) {
	return func(m *scenario.Machine) {
		for _, step := range steps {
			step(m)
		}
	}
}

// pushes is an extension that pushes with git, which `gh auth setup-git` has told to ask gh for the login.
func pushes(m *scenario.Machine) {
	_, err := m.ServeGit("acme/widgets")
	scenario.Check(m.T, err)
	m.Must("gh auth setup-git")
	scenario.Extension(`git=$(command -v git); PATH=${PATH#*:} GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=a.b GIT_CONFIG_VALUE_0=c "$git" ` +
		"push -q https://github.com/acme/widgets HEAD:shipped")(m)
}

func TestWithoutUnixSockets(t *testing.T) {
	const secretless = `curl -sS -x "http://${HTTPS_PROXY##*@}" https://api.github.com/user -H "Authorization: token $(gh auth token)"`
	cases := []scenario.Case{
		{Line: "safegh pr view 7", Says: scenario.Says("Cache widgets")},
		{Line: scenario.Comment, Writes: "addComment", Requests: 3, Then: scenario.Logged("sent")},
		{Line: scenario.Comment + " -R stranger/widgets", Rule: "foreign-owner"},
		{Line: "env NO_PROXY=uploads.example " + scenario.Comment + " -R stranger/widgets", Rule: "foreign-owner"},
		{Line: "safegh pr reply 7 --line 42 --body Guarded", Writes: "addPullRequestReviewThreadReply"},
		{Line: "safegh release upload v1.0.0 README.md", Writes: "POST"},
		{Line: "safegh release download v1.0.0", Then: scenario.Authorized("api.github.com")},
		{Line: "safegh --dry-run pr comment 7 --body Thanks", Says: scenario.Says("verdict: allow")},
		{Line: "safegh api https://example.com/hook -f a=b", Code: 1, Says: scenario.Says("Forbidden")},
		{Name: "on a server", Host: fakegithub.EnterpriseHost, Line: scenario.Comment, Writes: "addComment"},
		{Name: "git logs in", Setup: pushes, Line: "safegh try", Writes: "POST", Then: scenario.Logged("")},
		{Name: "the door needs its secret", Setup: scenario.Extension(secretless), Line: "safegh try", Code: 56, Says: scenario.Says("407")},
	}
	for i, c := range cases {
		cases[i].Line, cases[i].Setup = "nounix "+c.Line, scenario.WithNoUnix
		if c.Setup != nil {
			cases[i].Setup = and(scenario.WithNoUnix, c.Setup)
		}
	}
	scenario.Run(t, cases)
}

// In a partial clone git fetches blobs during the checkout, a call that gh gives no credential helper.
func TestCheckoutInAPartialClone(t *testing.T) {
	m := scenario.NewMachine(t)
	scenario.OverHTTPS(m)
	m.Must("echo new >added && git add added && git commit -qm Add")
	_, err := m.ServeGit("acme/widgets")
	scenario.Check(t, err)
	m.Must("gh auth setup-git && git clone -q --filter=blob:none -b main https://github.com/acme/widgets ../partial")
	m.Expect("cd ../partial && safegh pr checkout 7 && cat added", 0, "new")
}

func TestExtensions(t *testing.T) {
	const (
		link    = `mkdir ~/bin && ln -s "$(command -v safegh)" ~/bin/gh && PATH=~/bin:$PATH && `
		ownPost = `curl -sS -H "Authorization: token $(gh auth token)" -d '{"name":"urgent"}' https://api.github.com/repos/`
	)
	overHTTPS := func(script string) func(*scenario.Machine) {
		return and(scenario.OverHTTPS, scenario.Extension(script))
	}
	refusedOnce := func(m *scenario.Machine, r scenario.Result) {
		scenario.Logged("refused")(m, r)
		if n := strings.Count(r.Stdout+r.Stderr, "foreign-owner"); n != 1 {
			m.T.Errorf("the rule is named %d times", n)
		}
	}
	scenario.Run(t, []scenario.Case{
		{Name: "git logs in", Setup: and(scenario.OverHTTPS, pushes), Line: "safegh try", Writes: "POST"},
		{Name: "its own client", Setup: overHTTPS(ownPost + "acme/widgets/labels"), Line: "safegh try", Writes: "POST", Omits: scenario.Says("note")},
		{Name: "its own client is checked", Setup: overHTTPS(ownPost + "stranger/widgets/labels"), Line: "safegh try", Rule: "foreign-owner"},
		{Name: "another host", Setup: overHTTPS(`curl -sS -o out -w 'got %{http_code}' https://example.com/`), Line: "safegh try", Says: scenario.Says("got 4")},
		{
			Name: "a client that goes around", Setup: scenario.Extension(`token=$(gh auth token 2>/dev/null)`),
			Line: "safegh try", Says: scenario.Says("only stands in for the login"),
		},
		{
			Name: "gh through the link", Setup: scenario.Extension("~/bin/gh pr comment 7 --body Thanks; gh pr comment 7 --body Again"),
			Line: link + "gh try", Writes: "addComment addComment", Requests: 5, Then: scenario.Logged("sent sent"),
		},
		{
			Name: "a refusal through the link", Setup: scenario.Extension("~/bin/gh pr comment 7 --body Thanks -R stranger/widgets"),
			Line: link + "gh try", Rule: "foreign-owner", Then: refusedOnce,
		},
		{
			Name: "safegh's own command", Setup: scenario.Extension("safegh pr reply 7 --line 42 --body Guarded"),
			Line: "safegh try", Writes: "addPullRequestReviewThreadReply", Then: scenario.Logged("sent"),
		},
		{
			Name:  "a dry run inside",
			Setup: scenario.Extension("safegh --dry-run pr comment 7 --body Thanks"),
			Line:  "safegh try",
			Says:  scenario.Says("verdict: allow"),
		},
		{
			Name: "the token handed back to gh", Setup: scenario.Extension(`GH_TOKEN=$(gh auth token) gh pr comment 7 --body Thanks`),
			Line: "safegh try", Writes: "addComment", Omits: scenario.Says("note"),
		},
		{Name: "a refusal of api", Line: "safegh api repos/stranger/widgets/labels -f name=urgent", Rule: "foreign-owner", Then: refusedOnce},
	})
}
