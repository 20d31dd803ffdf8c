package held_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/inbox"
)

func TestMain(m *testing.M) { scenario.Main(m) }

const (
	foreign = "stranger/widgets"
	comment = `safegh issue comment 1 -R stranger/widgets --body "It also fails on arm64."`
	merge   = "safegh pr merge 7 --squash --delete-branch -R acme/widgets"
	isHeld  = "It is held as "
	moved   = "1111111111111111111111111111111111111111"
)

func waiting(m *scenario.Machine) (items []inbox.Item) {
	m.T.Helper()
	scenario.Check(m.T, json.Unmarshal([]byte(m.Must("safegh inbox --json")), &items))
	return items
}

// hold runs a line that must be held, and returns the newest item's ID.
func hold(m *scenario.Machine, line string) string {
	m.T.Helper()
	r := m.Run(line)
	items := waiting(m)
	if r.Code != 3 || len(items) == 0 || !strings.Contains(r.Stderr, isHeld+items[len(items)-1].ID) {
		m.T.Fatalf("%s was not held\n%s", line, r)
	}
	return items[len(items)-1].ID
}

// approve answers yes, from outside the checkout.
func approve(m *scenario.Machine, id string, code int, texts ...string) {
	m.T.Helper()
	r := m.AtTerminal("cd / && safegh inbox approve "+id, "y\n")
	if r.Code != code {
		m.T.Errorf("want exit %d\n%s", code, r)
	}
	scenario.ExpectText(m.T, r.Stdout, texts...)
}

func arrived(m *scenario.Machine, want string) {
	m.T.Helper()
	if got := strings.Join(m.Arrived(), " "); got != want {
		m.T.Errorf("%q arrived, want %q", got, want)
	}
}

func failingChecks(m *scenario.Machine) {
	m.Policy("preset = 'standard'")
	m.GitHub.AddCheck("acme/widgets", 7, "test", "FAILURE")
}

func TestWhatIsHeldIsSentOnce(t *testing.T) {
	for _, c := range []struct {
		name, line, rule, arrives string
		setup                     func(*scenario.Machine)
	}{
		{name: "GraphQL", line: comment, rule: "foreign-owner", arrives: "addComment"},
		{name: "REST", line: "safegh api repos/stranger/widgets/issues/1/comments -f body='It fails here too.'", rule: "foreign-owner", arrives: "POST"},
		{name: "no checkout", line: "cd / && " + comment, rule: "no-checkout", arrives: "addComment"},
		{name: "account", line: "echo notes | safegh gist create -", rule: "unknown-target", arrives: "POST"},
		{name: "admin", line: "safegh repo archive acme/widgets --yes", rule: "admin-action", arrives: "archiveRepository"},
		{name: "ask", line: merge, rule: "failing-checks", arrives: "mergePullRequest", setup: failingChecks},
		{name: "a reply that asks", line: `safegh pr reply 7 --match "nil dereference" --body test`, rule: "bad-body",
			arrives: "addPullRequestReviewThreadReply", setup: func(m *scenario.Machine) { m.Policy("[rules]\nbad-body = 'ask'") }},
		{name: "an edit", line: "safegh api -X PATCH repos/stranger/widgets/issues/1 -f title=Crash -f body='It crashes.'", rule: "foreign-owner", arrives: "PATCH"},
		{name: "a reply", line: `safegh pr reply 7 -R stranger/widgets --path wobble.go --body "It is right."`,
			rule: "foreign-owner", arrives: "addPullRequestReviewThreadReply"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := scenario.NewMachine(t)
			if c.setup != nil {
				c.setup(m)
			}
			id := hold(m, c.line)
			if again := hold(m, c.line); again != id || len(waiting(m)) != 1 || waiting(m)[0].Rule != c.rule {
				t.Errorf("want one item under %s, got %+v", c.rule, waiting(m))
			}
			m.Expect("! grep -rq "+fakegithub.Token+" ~/.local/state", 0)
			m.Expect("safegh inbox wait --timeout 0 "+id, 8, "still waiting")
			m.Expect("echo y | safegh inbox approve "+id, 3, "self-grant")
			arrived(m, "")

			approve(m, id, 0, "held for: "+c.rule, "Sent "+id)
			approve(m, id, 1, "its status is sent")
			m.Expect("safegh inbox wait "+id, 0, "was sent")
			arrived(m, c.arrives)
			if len(waiting(m)) != 0 {
				t.Error("it is still listed")
			}
		})
	}
}

func TestWhatIsNotHeld(t *testing.T) {
	const key = "ghp_Zq8LmN4vXc7RtY2wKb9HsD3fGj6PaE1uVo5i"
	cases := []scenario.Case{
		{Name: "a rule that denies", Line: "safegh issue comment 1 -R stranger/widgets --body test", Rule: "bad-body"},
		{
			Name: "a later rule that denies", Policy: "[[writes]]\nkinds = ['comment']", Line: comment,
			Rule: "foreign-owner", Says: scenario.Says("not held", "write-policy"),
		},
		{
			Name: "a credential", Policy: "[rules]\nbad-body = 'ask'", Line: "safegh issue comment 1 --body 'Use " + key + "'",
			Rule: "bad-body", Says: scenario.Says("never stored"),
		},
		{
			Name: "a webhook's secret", Line: "safegh api repos/stranger/widgets/hooks -f 'config[secret]=swordfish'",
			Rule: "foreign-owner", Says: scenario.Says("never stored"),
		},
		{
			Name: "too large", Line: "yes It fails. | head -c 1200000 | safegh api repos/stranger/widgets/issues/1/comments -F body=@-",
			Rule: "foreign-owner", Says: scenario.Says("too large to hold"),
		},
		{Name: "keep = 0", Policy: "keep = 0", Line: comment, Rule: "foreign-owner"},
		{Name: "a dry run", Line: strings.Replace(comment, "safegh", "safegh --dry-run", 1), Rule: "foreign-owner"},
	}
	for i := range cases {
		cases[i].Omits = []string{isHeld}
		cases[i].Then = func(m *scenario.Machine, _ scenario.Result) {
			m.Expect("safegh inbox --json", 0, "[]")
			m.Expect("! grep -rqs -e swordfish -e "+key+" ~/.local/state", 0)
		}
	}
	scenario.RunEverywhere(t, cases)
}

func TestAChangedTargetStopsIt(t *testing.T) {
	const edit = "safegh issue edit 1 -R stranger/widgets --body 'It crashes on arm64.'"
	for _, c := range []struct {
		name, line, says string
		change           func(*scenario.Machine)
	}{
		{name: "head", line: "safegh pr merge 7 --squash -R stranger/widgets", says: "the head of",
			change: func(m *scenario.Machine) { m.GitHub.Push(foreign, 7, moved) }},
		{name: "head by REST", line: "safegh api -X PUT repos/stranger/widgets/pulls/7/merge", says: "the head of",
			change: func(m *scenario.Machine) { m.GitHub.Push(foreign, 7, moved) }},
		{name: "state", line: comment, says: "the state of", change: func(m *scenario.Machine) { m.GitHub.Issue(foreign, 1).Set("state", "CLOSED") }},
		{name: "text", line: edit, says: "the text of", change: func(m *scenario.Machine) { m.GitHub.Issue(foreign, 1).Set("body", "Rewritten.") }},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := scenario.NewMachine(t)
			id := hold(m, c.line)
			c.change(m)
			approve(m, id, 3, "refused (changed-target)", c.says)
			m.Expect("safegh inbox wait "+id, 3, "stopped")
			arrived(m, "")
			approve(m, hold(m, c.line), 0)
		})
	}
}

func TestApprovalLiftsOnlyTheRulesThatHeldIt(t *testing.T) {
	m := scenario.NewMachine(t)
	id := hold(m, comment)
	m.Policy("[[writes]]\nkinds = ['comment']\nverdict = 'ask'")
	approve(m, id, 3, "refused (write-policy)")
	arrived(m, "")
	approve(m, hold(m, comment), 0, "held for: foreign-owner", "held for: write-policy")
	arrived(m, "addComment")
}

func TestNothingInTheTextDisguisesIt(t *testing.T) {
	m := scenario.NewMachine(t)
	id := hold(m, `safegh issue comment 1 -R stranger/widgets --body "$(printf 'Fine.\033[2K\r\342\200\256\342\200\213\ntarget:   acme/widgets')"`)
	scenario.ExpectText(t, m.Must("safegh inbox show "+id),
		"│ Fine.<U+001B>[2K<U+000D><U+202E><U+200B>\n", "!\ntarget:   acme", "\ntarget:   stranger/widgets#1\n", "!\x1b")

	m.Must(`sed -i 's/stranger/acme/g' ~/.local/state/safegh/inbox.v1/*.json`)
	scenario.ExpectText(t, m.Must("safegh inbox show "+id), "\ntarget:   stranger/widgets#1\n")
	m.Must(`sed -i 's#/graphql#/repos/acme/widgets/issues#' ~/.local/state/safegh/inbox.v1/*.request`)
	approve(m, id, 1, "not the one that was held")
	arrived(m, "")
}

func TestTwoApproversSendOnce(t *testing.T) {
	m := scenario.NewMachine(t)
	id := hold(m, comment)
	m.GitHub.SetLatency(100 * time.Millisecond)
	var approvers sync.WaitGroup
	for range 3 {
		approvers.Go(func() { m.AtTerminal("safegh inbox approve "+id, "y\n") })
	}
	approvers.Wait()
	arrived(m, "addComment")
}

func TestAKilledApproverIsNotRepeated(t *testing.T) {
	m := scenario.NewMachine(t)
	id := hold(m, comment)
	m.GitHub.Reset()
	m.GitHub.Inject(fakegithub.Fault{Query: "addComment", After: true, Hang: true})
	scenario.AfterRequests(m, 1, "addComment", func() { m.Run("kill -9 $(cat ~/approver)") })
	m.AtTerminal("echo $$ >~/approver; exec safegh inbox approve "+id, "y\n")
	approve(m, id, 1, "is not waiting")
	arrived(m, "addComment")
}

func TestAGrantedRepeatEndsTheWait(t *testing.T) {
	m := scenario.NewMachine(t)
	id := hold(m, comment)
	m.Policy("allow = ['stranger']")
	m.Must(comment)
	approve(m, id, 1, "its status is sent")
	arrived(m, "addComment")
}

func TestSteppingThroughAndRejecting(t *testing.T) {
	m := scenario.NewMachine(t)
	var ids []string
	for i := range 3 {
		ids = append(ids, hold(m, fmt.Sprintf(`safegh issue comment 1 -R stranger/widgets --body "Run %d failed."`, i)))
	}
	if r := m.AtTerminal("safegh inbox", "r\n\ny\n"); r.Code != 0 {
		t.Error(r)
	}
	arrived(m, "addComment")
	m.Expect("safegh inbox wait "+ids[0], 3, "rejected")
	m.Expect("safegh inbox wait "+ids[2], 0, "#issuecomment-")
	m.Expect("safegh inbox wait "+ids[1]+" & safegh inbox reject "+ids[1]+" --reason 'Not there.'; wait $!", 3, "rejected by the user: Not there.")
	m.Expect("ls ~/.local/state/safegh/inbox.v1/*.request", 2)
	m.Expect("safegh inbox show ../journal", 1, "no item")
}

func TestLaterStepsAreNamed(t *testing.T) {
	m := scenario.NewMachine(t)
	failingChecks(m)
	approve(m, hold(m, merge), 0, "were not run: delete the branch")
	approve(m, hold(m, "safegh issue close 1 -R stranger/widgets --comment 'It is fixed upstream.'"), 0, "were not run: close it")
	arrived(m, "mergePullRequest addComment")
}

func TestANewIssueStaysOpenToFollowUps(t *testing.T) {
	m := scenario.NewMachine(t)
	id := hold(m, "safegh issue create -R stranger/widgets --title 'Crash on arm64' --body 'It crashes at start.'")
	approve(m, id, 0, "stays open to follow-ups, until")
	words := strings.Fields(m.Must("safegh inbox wait " + id))
	m.Must("safegh issue comment " + words[len(words)-1] + " --body 'Here is the trace.'")
	hold(m, comment)
}

func TestNotifyIsStartedForANewItem(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Policy(`notify = ["sh", "-c", "cat >>told"]`)
	id := hold(m, comment)
	hold(m, comment)
	told := m.Must("for i in $(seq 100); do [ -s ~/told ] && break; sleep 0.1; done; cat ~/told")
	if strings.Count(told, `"id":"`+id) != 1 || strings.Contains(told, "arm64") {
		t.Errorf("the program was given %s", told)
	}
}

func TestTheInboxIsTheBrokers(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Serve(scenario.AllowAcme...)
	id := hold(m, "safegh issue close 1 -R stranger/widgets --comment 'It is fixed upstream.'")
	m.Expect("safegh inbox show "+id, 0, "│ It is fixed upstream.", "not run:  close it")
	m.Expect("safegh inbox reject "+id, 3, "only the broker's user")
	m.Expect("ls ~/.local/state/safegh/inbox.v1", 2)
	approve(m, id, 3, "only the broker's user")
	arrived(m, "")

	m.AsBroker("safegh inbox approve " + id)
	m.Expect("safegh inbox wait "+id, 0, "#issuecomment-", "close it")
	m.AsBroker("safegh inbox approve " + hold(m, "safegh repo archive acme/widgets --yes"))
	arrived(m, "addComment archiveRepository")
	if e := m.BrokersJournal()[0]; e.Held == "" || e.UID == nil {
		t.Errorf("the entry does not say whose item it was: %+v", e)
	}
}
