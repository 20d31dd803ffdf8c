package writepolicy

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/kinds"
)

const (
	rule       = decision.WritePolicy
	noMerging  = "[[writes]]\nkinds = ['merge', 'approve']\nmessage = 'People merge here.'\n"
	twoAnHour  = "[[writes]]\nkinds = ['comment']\nafter = 2\n"
	comment    = "safegh pr comment 7 --body Rebased."
	twoEarlier = "safegh issue comment 1 --body One. && safegh api repos/acme/gadgets/issues/1/comments -f body=Two."
)

var says = scenario.Says

func on(repos string) string { return "[[writes]]\nrepos = ['" + repos + "']\n" }

func inCheckout(text string) func(*scenario.Machine) {
	return func(m *scenario.Machine) { m.Write(".safegh.toml", text) }
}

func TestAtEveryDoor(t *testing.T) {
	scenario.RunEverywhere(t, []scenario.Case{
		{Policy: noMerging, Line: "safegh pr merge 7 --squash", Rule: rule, Says: says("acme/widgets#7", "(merge)", "People merge here.", "policy.toml")},
		{Policy: noMerging, Line: "safegh api -X PUT repos/acme/widgets/pulls/7/merge", Rule: rule},
		{Policy: noMerging, Line: "safegh pr review 7 --approve", Rule: rule, Says: says("(approve)")},
		{Name: "a comment passes", Policy: noMerging, Line: comment, Writes: "addComment"},
		{
			Name: "a warning", Policy: "[[writes]]\nverdict = 'warn'\nmessage = 'Mind.'",
			Line: comment, Writes: "addComment", Says: says("warning (write-policy)", "Mind."),
		},
		{Name: "past the limit", Policy: twoAnHour, Before: twoEarlier, Line: comment, Rule: rule, Says: says("2 an hour", "room again in ")},
		{Line: "safegh --dry-run api -X PATCH repos/acme/widgets/issues/1 -f state=closed -f 'labels[]=bug'", Says: says("kinds:   label, close\n")},
		{
			Name: "another login", Policy: "login = 'release-bot'",
			Line: `GH_TOKEN="$(false)" ` + comment, Rule: decision.WrongLogin, Says: says("as mona", "release-bot"),
		},
		{Name: "the login", Policy: "login = 'Mona'", Line: comment, Writes: "addComment"},
	})
}

func TestEntries(t *testing.T) {
	const restComment = "safegh api repos/acme/widgets/issues/7/comments -f body=Rebased."
	scenario.Run(t, []scenario.Case{
		{Name: "another repository", Policy: on("acme/gadgets"), Line: comment, Writes: "addComment"},
		{Name: "the owner", Policy: on("ACME/*"), Line: comment, Rule: rule},
		{Name: "the conversation", Policy: on("acme/widgets#7"), Line: restComment, Rule: rule},
		{Name: "another conversation", Policy: on("acme/widgets#1"), Line: comment, Writes: "addComment"},
		{Name: "not mine", Policy: on("@me"), Line: comment, Writes: "addComment"},
		{
			Name: "mine", Policy: "account = ['social']\n" + on("@me"),
			Line: "safegh api -X PUT user/starred/acme/widgets", Rule: rule, Says: says("grant --rule"),
		},
		{
			Name: "the strictest", Policy: "[[writes]]\nverdict = 'warn'\n[[writes]]\nverdict = 'ask'\nmessage = 'Second.'",
			Line: comment, Rule: rule, Says: says("Second."),
		},
		{Name: "the user's rules", Policy: "[rules]\nwrite-policy = 'off'\n" + on("acme"), Line: comment, Writes: "addComment"},
		{
			Name: "a checkout's entry", Policy: "[rules]\nwrite-policy = 'off'", Setup: inCheckout(on("acme")),
			Line: comment, Rule: rule, Says: says(".safegh.toml"),
		},
		{
			Name: "a checkout lifts nothing", Policy: on("acme"), Setup: inCheckout("[rules]\nwrite-policy = 'warn'\n[[writes]]\nverdict = 'off'"),
			Line: comment, Code: 3, Says: says("refused (write-policy)", "line 4: writes.1.verdict: ignored"),
		},
		{Name: "the hint", Policy: on("acme"), Line: comment, Rule: rule, Then: func(m *scenario.Machine, r scenario.Result) {
			m.AtTerminal(scenario.Hinted(m, r, "grant"), "y\n")
			m.Expect(comment, 0)
			m.Expect("safegh issue comment 1 -R acme/gadgets --body Rebased.", 3, rule)
			if entries := m.Journal(); entries[0].Kinds != kinds.Comment || entries[1].Kinds != kinds.Comment {
				m.T.Errorf("the journal has %+v", entries)
			}
		}},
	})
}

func TestOwnCommandsAndPushes(t *testing.T) {
	const (
		reply = "safegh pr reply 7 --match 'nil dereference' --body Guarded."
		push  = "git commit -q --allow-empty -m More && git push -q"
	)
	forbid := func(kind string) string { return "[[writes]]\nkinds = ['" + kind + "']\n" }
	serveGit := func(m *scenario.Machine) {
		_, err := m.ServeGit("acme/widgets")
		scenario.Check(m.T, err)
	}
	scenario.Run(t, []scenario.Case{
		{Name: "a reply is a comment", Policy: forbid("comment"), Line: reply, Rule: rule},
		{Name: "and no review", Policy: forbid("review"), Line: reply, Writes: "addPullRequestReviewThreadReply"},
		{Name: "a push", Policy: forbid("commit"), Setup: serveGit, Serve: scenario.AllowAcme, Line: push, Code: 1, Says: says("refused (write-policy)")},
		{Name: "is no merge", Policy: "login = 'mona'\n" + noMerging, Setup: serveGit, Serve: scenario.AllowAcme, Line: push, Writes: "POST"},
	})
}

func TestCounting(t *testing.T) {
	scenario.Run(t, []scenario.Case{
		{
			Name: "only what matches and was sent", Policy: twoAnHour, Line: comment, Writes: "addComment",
			Before: "safegh issue comment 1 --body One. && safegh issue close 1 && safegh --dry-run pr comment 7 --body Dry. && " +
				"! safegh api repos/acme/widgets/issues/9999/comments -f body=Lost.",
		},
		{
			Name: "from before the entry", Before: twoEarlier, Rule: rule,
			Line: `printf "` + twoAnHour + `" > .safegh.toml; safegh --dry-run pr comment 7 --body Rebased.`,
		},
		{
			Name: "all at once", Policy: twoAnHour, Writes: "addComment addComment",
			Line: "for n in 1 2 3 4 5 6; do safegh pr comment 7 --body Part$n & done; wait",
		},
		{
			Name: "no count can be kept", Policy: twoAnHour, Before: "mkdir -p ~/.local/state/safegh/write-counts.v1.$(date -u +%FT%H).jsonl",
			Line: comment, Rule: rule, Says: says("cannot be counted"),
		},
		{Name: "and none is needed", Before: "mkdir -p ~/.local/state/safegh/write-counts.v1.$(date -u +%FT%H).jsonl", Line: comment, Writes: "addComment"},
	})
}

func TestLogin(t *testing.T) {
	const asApp = "GH_TOKEN=" + fakegithub.ActionsToken + " " + comment
	scenario.Run(t, []scenario.Case{
		{Name: "an App", Policy: "login = 'github-actions[bot]'", Line: asApp, Writes: "addComment"},
		{Name: "an App's bare name", Policy: "login = 'GitHub-Actions'", Line: asApp, Writes: "addComment"},
		{Name: "a person of an App's name", Policy: "login = 'mona[bot]'", Line: comment, Rule: decision.WrongLogin},
		{Name: "no target", Policy: "login = 'hubot'\naccount = ['social']", Line: "safegh api -X PUT user/starred/acme/widgets", Rule: decision.WrongLogin},
		{
			Name: "unknown", Policy: "login = 'mona'\naccount = ['social']", Line: "GH_TOKEN=expired safegh api -X PUT user/starred/acme/widgets",
			Rule: decision.WrongLogin, Says: says("not known"),
		},
		{Name: "one lookup", Policy: "login = 'mona'", Line: "safegh api -X PATCH repos/acme/widgets/issues/1 -f state=open", Requests: 2, Writes: "PATCH"},
		{Name: "a read", Policy: "login = 'hubot'", Line: "safegh api repos/acme/widgets", Requests: 1},
		{Name: "doctor", Policy: "login = 'hubot'", Line: "safegh doctor; true", Then: func(m *scenario.Machine, r scenario.Result) {
			if !strings.Contains(r.Stdout, "is mona's, and the policy's login is hubot") {
				m.T.Error("doctor does not say so")
			}
		}},
	})
}
