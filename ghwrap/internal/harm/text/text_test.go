package text_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestMain(m *testing.M) { scenario.Main(m) }

const (
	widgets  = "acme/widgets"
	standard = `preset = "standard"`
)

var says = scenario.Says

// run runs cases under the standard preset, in a world where acme/vault is private and "param" is somebody's login.
// Those that are named run behind a broker too.
func run(t *testing.T, cases []scenario.Case) {
	for i, c := range cases {
		if c.Policy == "" {
			cases[i].Policy = standard
		}
		cases[i].Direct = c.Name == ""
		cases[i].Setup = func(m *scenario.Machine) {
			m.GitHub.AddPrivateRepo("acme", "vault")
			m.GitHub.Author("param")
			m.GitHub.Author("claude")
			if c.Setup != nil {
				c.Setup(m)
			}
		}
	}
	scenario.RunEverywhere(t, cases)
}

func described(body string) func(*scenario.Machine) {
	return func(m *scenario.Machine) { m.GitHub.PullRequest(widgets, 7).Set("body", body) }
}

func madePrivate(m *scenario.Machine) { m.GitHub.Repo(widgets).Set("visibility", "PRIVATE") }

// numbered returns a format's text for each number below n.
func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+" ", i)
	}
	return text.String()
}

func TestStrayMention(t *testing.T) {
	const rule = decision.StrayMention
	run(t, []scenario.Case{
		{Name: "a stranger", Line: `safegh pr comment 7 -b "@Stranger knows this"`, Rule: rule, Says: says("notify @stranger,", "`@stranger`")},
		{Line: `safegh issue create -t Docs -b "use @param here"`, Rule: rule},
		{Line: `safegh pr edit 7 -b "Keeps loaded widgets in memory, @param."`, Rule: rule},
		{Line: `safegh pr reply 7 --match "nil dereference" --body "Ask @stranger."`, Rule: rule},
		{
			Line: `printf '%s\n' '{"match":"nil dereference","body":"Thanks, @hubot."}' '{"match":"evicted","body":"Ask @stranger."}' |
				safegh pr reply 7 --batch -`,
			Rule: rule, Says: says("line 2", "@stranger"),
		},
		{Line: `safegh release create v2 --notes "Adds @param tags."`, Rule: rule},
		{Line: `safegh api repos/acme/widgets/pulls/7/reviews -f event=COMMENT -f 'comments[][path]=widget.go' -f 'comments[][body]=See @param'`, Rule: rule},
		{Line: `safegh issue comment 1 -b "@hubot reviewed another one."`, Rule: rule},
		{Line: `safegh pr comment 7 -b "` + numbered("@user%d", 51) + `"`, Rule: rule, Says: says("at most 50")},
		{
			Name: "those with a part, and what is no person", Writes: "addComment", Requests: 3, Omits: says("safegh:"),
			Setup: func(m *scenario.Machine) {
				m.GitHub.Repo(widgets).Set("mentionableUsers", []*fakegithub.Node{m.GitHub.Author("octo")})
			},
			Line: "safegh pr comment 7 -b '@hubot @octo @mona @acme @acme/team @claude @nobody @types/node a@param.com `@param`'",
		},
		{
			Setup: func(m *scenario.Machine) { m.GitHub.Issue(widgets, 2).Set("author", m.GitHub.Author("param")) },
			Line:  `safegh pr comment 7 -b "Reported by @param."`, Writes: "addComment",
		},
		{Setup: described("By @stranger."), Line: `safegh pr edit 7 -b "Found by @stranger."`, Writes: "updatePullRequest"},
		{Setup: madePrivate, Line: `safegh pr comment 7 -b "@stranger has no access"`, Writes: "addComment"},
		{Policy: `preset = "basic"`, Line: `safegh pr comment 7 -b "Hi @stranger"`, Writes: "addComment", Says: says("warning (stray-mention)")},
		{
			Line: `safegh pr comment 7 -b "Over to @stranger"`, Rule: rule,
			Then: func(m *scenario.Machine, r scenario.Result) {
				m.AtTerminal(scenario.Hinted(m, r, "can allow"), "y\n")
				m.Must(`safegh pr comment 7 -b "Over to @stranger"`)
			},
		},
		{
			Faults: scenario.Faults(fakegithub.Fault{Query: "mentionableUsers", GraphQLError: "INSUFFICIENT_SCOPES", Times: fakegithub.Always}),
			Line:   `safegh pr comment 7 -b "Is it @param?"`, Rule: rule, Says: says("cannot tell"),
		},
	})
}

func TestClosingKeyword(t *testing.T) {
	const (
		rule   = decision.ClosingKeyword
		create = `safegh pr create -H feature/new -t Cache `
		title  = `#2, "Document the cache"`
	)
	run(t, []scenario.Case{
		{Name: "negated", Line: create + `-b "This does **not** close #2."`, Rule: rule, Says: says(`"does not close #2"`, title, "#2 stays open")},
		{Line: `safegh pr edit 7 -t "Cache, but don't fix #2"`, Rule: rule, Says: says("title")},
		{Setup: described("Closes #2."), Line: `safegh api -X PATCH repos/acme/widgets/issues/7 -f body="Does not close #2."`, Rule: rule},
		{Line: `safegh pr edit 7 -b "It won't fix acme/gadgets#1."`, Rule: rule, Says: says("Add a gadget")},
		{Line: `safegh pr merge 7 --squash -b "does not close #2"`, Rule: rule, Says: says("merge message")},
		{Line: `safegh pr merge 8 --auto --squash -t "Never fixes #2"`, Rule: rule},
		{Line: `safegh api -X PUT repos/acme/widgets/pulls/7/merge -f commit_message="does not close #2"`, Rule: rule},
		{Setup: described("Does not close #2."), Line: `safegh pr merge 7 --rebase`, Rule: rule, Says: says("description")},
		{Line: `safegh api -X PUT repos/acme/widgets/contents/a -f branch=feature/x -f content=YQ== -f message="Does not fix #2"`, Rule: rule},
		{
			Name: "honest", Line: create + `-b "Closes #2. #1 stays open."`, Writes: "createPullRequest",
			Says: says("closes " + title), Omits: says("Crash", "warning"),
		},
		{Line: `safegh pr merge 7 --squash -b "Fixes #2"`, Writes: "mergePullRequest", Says: says(title)},
		{Line: create + `-B release -b "Does not close #2."`, Writes: "createPullRequest"},
		{
			Setup: func(m *scenario.Machine) { m.GitHub.Issue(widgets, 1).Set("state", "CLOSED") },
			Line:  create + "-b 'Does not fix #1, does not fix #99, and `does not fix #2`.'", Writes: "createPullRequest",
		},
		{Setup: described("Does not close #2."), Line: `safegh pr edit 7 -b "Tested. Does not close #2."`, Writes: "updatePullRequest"},
		{Line: `safegh pr comment 7 -b "Does not close #2."`, Writes: "addComment"},
		{Line: `safegh api -X PATCH repos/acme/widgets/issues/1 -f body="Does not close #2." --silent`, Writes: "PATCH"},
	})
}

func TestPrivateText(t *testing.T) {
	const rule = decision.PrivateText
	run(t, []scenario.Case{
		{Name: "a private name", Line: `safegh pr comment 7 -b "As in acme/vault#3."`, Rule: rule, Says: says("acme/vault", "acme/widgets is public")},
		{Name: "the home folder", Line: `safegh pr comment 7 -b "It fails in $HOME/a.go."`, Rule: rule, Says: says("home folder")},
		{Line: "safegh issue create -t 'Port `Acme/Vault`' -b Soon.", Rule: rule},
		{Line: `safegh release create v2 --notes "See https://github.com/acme/vault/pull/1."`, Rule: rule},
		{Line: `safegh pr merge 7 --squash -b "From acme/vault."`, Rule: rule},
		{Line: `safegh label create port -d "From acme/vault"`, Rule: rule},
		{Line: `safegh api -X PUT repos/acme/widgets/contents/a -f branch=feature/x -f content=YQ== -f message="From $HOME"`, Rule: rule},
		{Line: `safegh pr comment 7 -b "` + numbered("dir/file%d", 300) + `acme/vault"`, Rule: rule, Says: says("acme/vault")},
		{Line: `safegh pr comment 7 -b "` + numbered("a/r%d#1", 300) + `"`, Rule: rule, Says: says("more than 225")},
		{Policy: gists, Line: `echo "$HOME/a" | safegh gist create --public 2>err; s=$?; grep -v '^- ' err >&2; exit $s`, Rule: rule},
		{
			Policy: gists, Before: `safegh api gists -F public=true -f 'files[a][content]=a' --jq .id >id`,
			Line: `safegh api -X PATCH "gists/$(cat id)" -f 'files[a][content]=acme/vault'`, Rule: rule,
		},
		{Policy: standard + "\naccount = ['repos']", Line: `safegh repo create acme/port --public -d "From acme/vault"`, Rule: rule},
		{Policy: gists, Line: `echo "$HOME/a acme/vault" | safegh gist create`, Writes: "POST"},
		{Name: "a private place", Setup: madePrivate, Line: `safegh pr comment 7 -b "acme/vault#3 fails in $HOME/a.go."`, Writes: "addComment"},
		{Line: `safegh pr comment 7 -b "acme/gadgets#1 and/or ~/a.go ` + numbered("dir/file%d", 300) + `"`, Writes: "addComment", Requests: 3},
		{Setup: described("From acme/vault."), Line: `safegh pr edit 7 -b "Ported from acme/vault."`, Writes: "updatePullRequest"},
	})
}

const gists = standard + "\naccount = [\"gists\"]"
