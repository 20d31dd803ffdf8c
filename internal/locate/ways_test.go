package locate_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/locate"
	"github.com/safegh/safegh/internal/login"
)

// follows runs the hint that holds marker, and checks which writes arrive and that they hold each text.
func follows(marker, writes string, texts ...string) func(*scenario.Machine, scenario.Result) {
	return func(m *scenario.Machine, r scenario.Result) {
		m.Must(scenario.Hinted(m, r, marker))
		if got := strings.Join(m.Arrived(), " "); got != writes {
			m.T.Errorf("the hint sent %q, want %q", got, writes)
		}
		var sent strings.Builder
		for _, w := range m.GitHub.Writes() {
			fmt.Fprint(&sent, w.Input)
		}
		scenario.ExpectText(m.T, sent.String(), texts...)
	}
}

var noCommand = scenario.Says(": safegh ")

func TestNumberOnThePullRequestThatThePathNames(t *testing.T) {
	reply := func(pullRequest, comment string) string {
		return "safegh api repos/acme/widgets/pulls/" + pullRequest + "/comments/" + comment + "/replies -f body=Thanks"
	}
	review := func(m *scenario.Machine) {
		m.Setenv("REVIEW", strconv.FormatInt(m.GitHub.AddReview("acme/widgets", 7, "mona", "COMMENTED", "Looks fine.").DatabaseID, 10))
	}
	scenario.RunEverywhere(t, []scenario.Case{
		{Line: reply("7", "$OWN_THREAD_COMMENT"), Writes: "POST", Requests: 3},
		{Line: "safegh --dry-run api repos/acme/widgets/pulls/7/comments -f body=Thanks -F in_reply_to=$OWN_THREAD_COMMENT"},
		{Setup: review, Line: "safegh --dry-run api -X PUT repos/acme/widgets/pulls/7/reviews/$REVIEW -f body=Corrected"},
		{Setup: review, Line: "safegh api -X PUT repos/acme/widgets/pulls/8/reviews/$REVIEW -f body=Corrected", Rule: "unseen-id"},
		{Line: reply("7", "123456"), Rule: "unseen-id", Says: scenario.Says("No read returns it"), Omits: noCommand},
		{Line: reply("8", "$OWN_THREAD_COMMENT"), Rule: "unseen-id", Says: scenario.Says("on #7"), Omits: noCommand},
		{
			Name: "a failed lookup", Line: reply("7", "$OWN_THREAD_COMMENT"), Rule: "unseen-id", Says: scenario.Says("could not be looked up"),
			Faults: scenario.Faults(fakegithub.Fault{Method: "GET", Path: "/pulls/comments/", Times: fakegithub.Always}),
		},
		{Line: "safegh api -X DELETE repos/acme/widgets/pulls/comments/$OWN_THREAD_COMMENT", Rule: "unseen-id"},
		{Line: "safegh api repos/stranger/widgets/pulls/7/comments/$FOREIGN_THREAD_COMMENT/replies -f body=Thanks", Rule: "foreign-owner"},
	})
}

func TestHintsOnTypedIDs(t *testing.T) {
	typed := func(mutations string) string {
		return `safegh api graphql -f query="mutation{` + strings.ReplaceAll(mutations, `"`, `\"`) + `}"`
	}
	reply := func(id string) string {
		return `addPullRequestReviewThreadReply(input:{pullRequestReviewThreadId:"` + id + `",body:"It's guarded."}){clientMutationId}`
	}
	const resolve = `resolveReviewThread(input:{threadId:"$OWN_THREAD"}){clientMutationId}`
	const replied = "addPullRequestReviewThreadReply"
	more := func(m *scenario.Machine) {
		m.Setenv("RESOLVED", m.GitHub.Threads("acme/widgets", 7)[3].Node.ID)
		m.Setenv("ISSUE", m.GitHub.Issue("acme/gadgets", 1).ID)
		m.Setenv("LABEL", m.GitHub.Repo("acme/widgets").List("labels")[1].ID)
	}
	scenario.RunEverywhere(t, []scenario.Case{
		{
			Name: "reply and resolve", Line: typed(reply("$OWN_THREAD") + resolve), Rule: "literal-id",
			Then: follows("no ID", replied+" resolveReviewThread", "It's guarded."),
		},
		{
			Name: "a dry run stays one", Line: strings.Replace(typed(reply("$OWN_THREAD")+resolve), "safegh", "safegh --dry-run", 1),
			Rule: "literal-id", Then: follows("no ID", ""),
		},
		{Name: "in a variable", Line: scenario.ReplyTo + "$OWN_THREAD", Rule: "unseen-id", Then: follows("no ID", replied, "Rebased on main.")},
		{Name: "a resolved thread", Setup: more, Line: typed(reply("$RESOLVED")), Rule: "literal-id", Then: follows("no ID", "POST", "It's guarded.")},
		{Name: "a stranger's thread", Line: typed(reply("$FORGED_THREAD")), Rule: "literal-id", Says: scenario.Says("stranger/widgets"), Omits: noCommand},
		{Name: "no thread", Line: scenario.ReplyTo + "PRRT_kwDOnothing", Rule: "unseen-id", Says: scenario.Says("No read returns"), Omits: noCommand},
		{
			Name: "another repository's issue", Setup: more, Line: typed(`closeIssue(input:{issueId:"$ISSUE"}){issue{url}}`) + " --jq .data",
			Rule: "literal-id", Says: scenario.Says("acme/gadgets#1", "--jq .data"), Then: follows("same mutation", "closeIssue"),
		},
		{
			Name: "a list", Setup: more, Line: typed(`addLabelsToLabelable(input:{labelableId:"$OWN_PR",labelIds:["$LABEL"]}){clientMutationId}`),
			Rule: "literal-id", Then: follows("same mutation", "addLabelsToLabelable"),
		},
		{
			Name: "a default", Line: `safegh api graphql -f query="mutation(\$id:ID=\"$OWN_PR\"){closePullRequest(input:{pullRequestId:\$id}){clientMutationId}}"`,
			Rule: "literal-id", Then: follows("same mutation", "closePullRequest"),
		},
	})
}

func TestReadOfAnOlderPullRequest(t *testing.T) {
	newer := func(m *scenario.Machine) {
		for number := 20; number < 35; number++ {
			m.GitHub.AddPullRequest("acme/widgets", number, "topic/"+strconv.Itoa(number))
		}
	}
	const line = scenario.ReplyTo + "$OWN_THREAD"
	scenario.RunEverywhere(t, []scenario.Case{{Setup: newer, Line: line, Rule: "unseen-id", Then: func(m *scenario.Machine, r scenario.Result) {
		m.Must("cd / && " + scenario.Hinted(m, r, "returns such IDs"))
		m.Must(line)
	}}})
}

func TestHintsKeepTheCommandsMeaning(t *testing.T) {
	scenario.RunEverywhere(t, []scenario.Case{
		{
			Line: `safegh pr merge 8 -sd --admin --subject "Cache it" --body "It's faster."`, Rule: "bypass-flag", Says: scenario.Says("--delete-branch"),
			Then: follows("when it is ready", "enablePullRequestAutoMerge", "SQUASH", "Cache it", "It's faster."),
		},
		{
			Line: `safegh api -X PUT repos/acme/widgets/pulls/8/merge -f merge_method=squash -f commit_title="Cache it"`, Rule: "bypass-flag",
			Then: follows("when it is ready", "enablePullRequestAutoMerge", "SQUASH", "Cache it"),
		},
		{Line: "safegh api repos/acme/widgets/issues/1/comments -f body=Thanks >/dev/null", Rule: "discarded-output", Says: scenario.Says("--silent")},
		{Line: "safegh api repos/acme/widgets/issues/1/comments -f body=Thanks --silent", Writes: "POST"},
		{Direct: true, Line: "safegh issue close 1 --comment @~/why.md", Rule: "bad-body", Says: scenario.Says(`--comment "$(cat "$HOME"/why.md)"`)},
	})
}

// Each type's read returns the node's ID, from any folder.
func TestReadsOfNodes(t *testing.T) {
	m := scenario.NewMachine(t)
	widgets := m.GitHub.Repo("acme/widgets")
	nodes := []*fakegithub.Node{
		m.GitHub.Account("acme"), m.GitHub.Account("mona"), widgets, widgets.List("releases")[0], widgets.List("refs")[0],
		m.GitHub.AddReview("acme/widgets", 7, "mona", "COMMENTED", "Looks fine."),
		m.GitHub.Threads("acme/widgets", 7)[3].Comments[1].Node,
	}
	const site = login.Site(fakegithub.Host)
	finder := locate.On(site, site.Client("token "+fakegithub.Token, m.GitHub.Transport()))
	for _, node := range nodes {
		found, err := finder.Nodes(t.Context(), []string{node.ID})
		scenario.Check(t, err)
		scenario.ExpectText(t, m.Must("cd / && "+found[node.ID].Read()), node.ID)
	}
}

func TestCheckAfterAnUnknownOutcomeReadsTheSameBranch(t *testing.T) {
	scenario.RunEverywhere(t, []scenario.Case{{
		Line:   "safegh api -X PUT 'repos/acme/widgets/contents/a%23b.txt' -f message=Add -f content=eA== -f branch=feature/x",
		Faults: scenario.Faults(fakegithub.Fault{Method: "PUT", Status: 502}),
		Code:   5, Says: scenario.Says("safegh api 'repos/acme/widgets/contents/a%23b.txt?ref=feature%2Fx'"),
	}})
}
