package ghwrap_test

import (
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

const standard = `preset = "standard"`

// lookups checks how many of the gate's own queries there were.
func lookups(want int) func(*scenario.Machine, scenario.Result) {
	return func(m *scenario.Machine, _ scenario.Result) {
		own := slices.DeleteFunc(m.GitHub.Requests(), func(r fakegithub.Request) bool { return !strings.Contains(r.Query, "SafeghOwners") })
		if len(own) != want {
			m.T.Errorf("%d lookups, want %d: %+v", len(own), want, own)
		}
	}
}

func TestAUsualWriteTakesOneLookup(t *testing.T) {
	const reply = "addPullRequestReviewThreadReply resolveReviewThread"
	cases := []scenario.Case{
		{Line: scenario.Comment, Writes: "addComment"},
		{Line: "safegh pr comment --body 'Thanks @hubot, see acme/gadgets#1.'", Writes: "addComment"},
		{Line: "echo Rebased. | safegh issue comment https://github.com/acme/gadgets/issues/1 -F -", Writes: "addComment"},
		{Line: "echo 'Ask @mona.' >body; safegh issue create -t Crash -F body --label bug", Writes: "createIssue"},
		{Line: "safegh issue edit 1 --title Renamed --body 'It crashes on every start.'", Writes: "updateIssue"},
		{Line: "safegh pr edit 7 --body 'Keeps loaded widgets in memory. Closes #1.'", Writes: "updatePullRequest"},
		{Line: "safegh issue close 2", Writes: "closeIssue"},
		{Line: "safegh pr merge 7 --squash", Writes: "mergePullRequest"},
		{Line: "safegh pr merge 8 --auto --merge", Writes: "enablePullRequestAutoMerge"},
		{Line: "safegh api 'repos/{owner}/{repo}/issues/1/comments' -f body='Thanks @mona'", Writes: "POST"},
		{Line: "safegh api -X PUT repos/acme/widgets/pulls/7/merge", Writes: "PUT"},
		{Before: scenario.SeeOwn, Line: scenario.CommentOn + "$OWN_PR", Writes: "addComment"},
		{Line: "safegh pr reply 7 --line 42 --resolve --body 'Guarded in 9c1185a5, @hubot.'", Writes: reply},
	}
	for i := range cases {
		cases[i].Policy, cases[i].Then = standard, lookups(1)
	}
	scenario.Run(t, append(cases,
		// gh asks for nothing of a new review, so a second lookup finds its ID and link.
		scenario.Case{Line: "safegh pr review 7 --comment -b 'Looks fine.'", Policy: standard, Writes: "addPullRequestReview", Then: lookups(2)},
		scenario.Case{Line: "safegh pr view 7 && safegh api repos/acme/widgets && safegh pr comment --help && " + scenario.SeeOwn, Then: lookups(0)},
		scenario.Case{Line: "safegh api -X GET search/issues -f q=crash || safegh pr threads 7", Then: lookups(0)},
	))
}

// The lookup is made while gh is still asking for its own first answer.
func TestTheLookupDoesNotWaitForTheWrite(t *testing.T) {
	m := scenario.NewMachine(t)
	m.GitHub.Inject(fakegithub.Fault{Query: "PullRequestByNumber", Hang: true})
	cmd := m.Bash("exec " + scenario.Comment + " >out 2>&1")
	scenario.Check(t, cmd.Start())
	asked := make(chan struct{})
	scenario.AfterRequests(m, 1, "SafeghOwners", func() { close(asked) })
	select {
	case <-asked:
	case <-time.After(time.Minute):
		t.Error("no lookup came")
	}
	scenario.Check(t, cmd.Process.Signal(syscall.SIGTERM))
	_ = cmd.Wait()
}

func TestAWriteIsJudgedByItsOwnTargets(t *testing.T) {
	// gh is told that pull request 7 is a stranger's node, where the guess finds the checkout's own.
	misled := func(m *scenario.Machine) {
		id := m.GitHub.PullRequest("stranger/widgets", 7).ID
		body := `{"data":{"repository":{"pullRequest":{"id":"` + id + `","number":7}}}}`
		m.GitHub.Inject(fakegithub.Fault{Query: "PullRequestByNumber", Status: 200, Body: body})
	}
	scenario.Run(t, []scenario.Case{
		{Name: "a wrong guess", Setup: misled, Line: scenario.Comment, Rule: "foreign-owner"},
		{Name: "a failed guess", Faults: scenario.Faults(fakegithub.Fault{Query: "SafeghOwners"}), Line: scenario.Comment, Writes: "addComment"},
	})
}

func TestAQuestionThatTimesOutOnlyWarns(t *testing.T) {
	heavy := scenario.Faults(fakegithub.Fault{Query: "checkSuites", Status: 504, Times: fakegithub.Always})
	scenario.Run(t, []scenario.Case{
		{Name: "basic", Faults: heavy, Line: "safegh pr merge 7 --squash", Writes: "mergePullRequest", Says: scenario.Says("warning")},
		{Name: "standard", Policy: standard, Faults: heavy, Line: "safegh pr merge 7 --squash", Code: 3},
	})
}
