package undo_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/journal"
)

func TestMain(m *testing.M) { scenario.Main(m) }

const (
	widgets = "acme/widgets"
	session = "CLAUDE_CODE_SESSION_ID"

	retitle   = `safegh issue edit 1 --title "Crash"`
	comment   = `safegh issue comment 2 --body "Started on this."`
	undoLast  = `safegh undo --yes`
	undoNight = `safegh undo --session night --yes`
	asOther   = session + `=other `
	lastID    = `$(safegh log --outcome sent --json --jq '.[0].id')`
	oldTitle  = "Crash on an empty name"
)

func atNight(m *scenario.Machine) { m.Setenv(session, "night") }

func inSession(cases []scenario.Case) []scenario.Case {
	for i := range cases {
		cases[i].Setup = atNight
	}
	return cases
}

func hasTitle(want string) func(*scenario.Machine, scenario.Result) {
	return func(m *scenario.Machine, _ scenario.Result) {
		m.T.Helper()
		if got := m.GitHub.Issue(widgets, 1).Get("title"); got != want {
			m.T.Errorf("the title is %q, want %q", got, want)
		}
	}
}

func TestAtEitherDoor(t *testing.T) {
	scenario.RunEverywhere(t, inSession([]scenario.Case{
		{
			Name: "the last write, and only that", Before: comment + " && " + retitle, Line: undoLast,
			Says: scenario.Says("exact", oldTitle), Writes: "updateIssue", Then: hasTitle(oldTitle),
		},
		{
			Name: "by its ID in the log", Before: retitle, Line: undoLast + " " + lastID, Writes: "updateIssue",
			Then: func(m *scenario.Machine, _ scenario.Result) {
				if entries := m.Journal(); !slices.Equal(entries[0].Undoes.List(), []string{entries[1].ID}) {
					m.T.Errorf("the journal has %+v", entries)
				}
			},
		},
		{
			Name:   "a session is judged as one, and a rerun does nothing",
			Before: retitle + ` && safegh issue edit 1 --title Again && ` + comment + ` && safegh issue comment 2 --body Done.`,
			Line:   undoNight + " && " + undoNight, Says: scenario.Says("partial", "Nothing is left"),
			Writes: "deleteIssueComment deleteIssueComment updateIssue", Then: hasTitle(oldTitle),
		},
		{
			Name: "another session's write", Before: asOther + retitle, Line: `safegh undo --session other --yes`,
			Rule: "self-grant", Then: hasTitle("Crash"),
		},
	}))
}

func TestWhatIsPicked(t *testing.T) {
	scenario.Run(t, inSession([]scenario.Case{
		{
			Name: "each run goes one write further back", Before: retitle + " && " + comment,
			Line: undoLast + " && " + undoLast + " && " + undoLast, Says: scenario.Says("Nothing is left"),
			Writes: "deleteIssueComment updateIssue",
		},
		{
			Name: "a label that was there already", Before: retitle + ` && safegh issue edit 1 --add-label bug`,
			Line: undoLast, Says: scenario.Says("nothing to do"),
			Then: func(m *scenario.Machine, _ scenario.Result) { m.Expect(undoLast, 0, oldTitle) },
		},
		{
			Name: "since leaves out other sessions", Before: asOther + retitle + " && " + comment,
			Line: `safegh undo --since 8h --yes`, Says: scenario.Says("left out"), Writes: "deleteIssueComment",
		},
		{Name: "anyone sees a plan", Before: asOther + retitle, Line: `safegh undo --session other --dry-run`, Says: scenario.Says(oldTitle)},
		{Name: "a dry run outweighs yes", Before: retitle, Line: `safegh --dry-run undo --yes`, Says: scenario.Says(oldTitle)},
		{Name: "no terminal and no yes", Before: retitle, Line: `safegh undo`, Code: 1, Says: scenario.Says(oldTitle, "--yes")},
		{Name: "no session", Before: retitle, Line: session + `= ` + undoNight, Rule: "self-grant"},
		{Name: "the hook lets it run", Line: `safegh explain 'safegh undo --yes'`, Omits: scenario.Says("refused")},
		{Name: "an unknown ID", Before: retitle, Line: undoLast + " NOSUCH", Code: 1, Says: scenario.Says("NOSUCH")},
		{Name: "an empty session", Before: retitle, Line: `safegh undo --yes --session ""`, Code: 1, Says: scenario.Says("is empty")},
		{Name: "an undo is undone by its ID", Before: retitle + " && " + undoLast, Line: undoLast + " " + lastID, Writes: "updateIssue", Then: hasTitle("Crash")},
		{Name: "nothing is kept", Policy: `keep = 0`, Before: retitle, Line: undoLast, Code: 3, Says: scenario.Says("impossible")},
	}))
}

func TestWhatASessionComesTo(t *testing.T) {
	const deleteLast = `safegh api -X DELETE repos/acme/widgets/issues/comments/$(safegh api repos/acme/widgets/issues/2/comments --jq '.[-1].id')`
	scenario.Run(t, inSession([]scenario.Case{
		{Name: "a comment that it deleted again", Before: comment + " && " + deleteLast, Line: undoNight},
		{
			Name: "a comment that it edited", Before: comment + " && safegh issue comment 2 --edit-last --body 'Started on this today.'",
			Line: undoNight + " && " + undoNight, Writes: "deleteIssueComment",
		},
		{
			Name: "an issue that it closed again", Line: undoNight,
			Before: `safegh issue create --title New --body "It leaks." && safegh issue close 11`,
		},
		{
			Name: "a label that it took off and deleted", Line: undoNight, Writes: "createLabel addLabelsToLabelable",
			Before: `safegh issue edit 1 --remove-label bug && safegh label delete bug --yes`,
		},
		{
			Name: "a pull request that it closed, with its branch", Line: undoNight, Writes: "updateRefs reopenPullRequest",
			Before: `safegh pr close 7 -R acme/widgets && safegh api -X DELETE repos/acme/widgets/git/refs/heads/feature/x`,
		},
		{
			Name: "a reply that resolved a thread", Line: undoNight, Writes: "unresolveReviewThread deletePullRequestReviewComment",
			Before: `safegh pr reply 7 --match "nil dereference" --body "Guarded it." --resolve`,
		},
		{
			Name: "a merge", Before: `safegh pr merge 7 --squash`, Line: undoNight + " && " + undoNight,
			Says: scenario.Says("reverts the merge https://github.com/acme/widgets/pull/11"), Writes: "revertPullRequest",
		},
		{
			Name: "a long text under the standard preset", Policy: `preset = "standard"`,
			Before: `safegh issue edit 2 --body "$(seq -f 'Step %g of the plan.' 60)"`, Line: undoNight, Writes: "updateIssue",
		},
	}))
}

func TestWhatOthersDidIsKept(t *testing.T) {
	m := scenario.NewMachine(t)
	atNight(m)
	m.Must(retitle + " && " + comment + " && safegh issue edit 2 --add-label bug")
	m.GitHub.Issue(widgets, 1).Set("title", "Theirs")
	m.Must(`safegh issue edit 1 --title Again`)
	m.GitHub.AddCommentBy(m.GitHub.Account("stranger"), m.GitHub.Issue(widgets, 2), "Thanks.")
	m.GitHub.Reset()

	m.Expect(undoNight, 3, "another write changed it", "has answered it", "skipped 2 of 4 steps")
	hasTitle("Theirs")(m, scenario.Result{})
	// What was taken back, and then put back by someone, stays.
	m.Must(asOther + "safegh issue edit 2 --add-label bug")
	m.Expect(undoNight, 3, "has been changed since", "skipped 2 of 2 steps")
	if got := strings.Join(m.Arrived(), " "); got != "updateIssue removeLabelsFromLabelable addLabelsToLabelable" {
		t.Errorf("these arrived: %s", got)
	}
}

func TestAnAgentsTerminalIsNotTheUsers(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Must(asOther + retitle)
	if r := m.AtTerminal(session+"=night safegh undo --session other --yes", ""); r.Code != 3 {
		t.Errorf("as an agent: %s", r)
	}
	hasTitle("Crash")(m, scenario.Result{})
	if r := m.AtTerminal("safegh undo --session other --yes", ""); r.Code != 0 {
		t.Errorf("as the user: %s", r)
	}
	hasTitle(oldTitle)(m, scenario.Result{})
}

func TestSweepDropsWhatIsPastKeep(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Must(retitle + " && safegh sweep && grep -rq Crash ~/.local/state/safegh/records")
	m.Write("~/.config/safegh/policy.toml", "keep = 0")
	m.Must("safegh sweep && test ! -e ~/.local/state/safegh/records")
}

func TestWritesWithNoSessionAreOwnOnlyIfPicked(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Setenv(session, "")
	m.Must(comment + " && safegh issue comment 2 --body Thanks.")
	m.Expect(undoLast+` $(safegh log --outcome sent --json --jq '.[1].id')`, 3, "has answered it")
	m.Expect(undoLast+" --since 1h", 0, "Started on this.", "Thanks.")
}

func TestTheUserIsAsked(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Must(asOther + retitle)
	if r := m.AtTerminal("safegh undo --session other", "n\n"); r.Code != 2 {
		t.Errorf("after no: %s", r)
	}
	hasTitle("Crash")(m, scenario.Result{})
	if r := m.AtTerminal("safegh undo", "y\n"); r.Code != 0 {
		t.Errorf("after yes: %s", r)
	}
	hasTitle(oldTitle)(m, scenario.Result{})
}

func TestAStepHasItsWritesAuthorityAndLendsItToNothing(t *testing.T) {
	const foreign = `safegh pr edit 7 -R stranger/widgets --title Mine`
	m := scenario.NewMachine(t)
	atNight(m)
	m.Policy(`allow = ["stranger/widgets"]`)
	m.Must(retitle + " && " + foreign)
	m.Policy("")
	m.Expect("cd / && "+undoNight, 0, "done: stranger/widgets#7", "done: acme/widgets#1")
	m.Expect(foreign, 3, "foreign-owner")
}

func TestAnApprovedWriteIsTakenBackWithoutAGrant(t *testing.T) {
	m := scenario.NewMachine(t)
	atNight(m)
	m.Expect(`safegh issue create -R stranger/widgets --title Leak --body "It leaks."`, 3, "foreign-owner")
	if r := m.AtTerminal(session+"= safegh inbox approve "+m.Journal()[0].Held, "y\n"); r.Code != 0 {
		t.Fatal(r)
	}
	m.Expect(undoNight, 0, "done: stranger/widgets")
}

func TestARecordReachesOnlyWhereItsEntryDid(t *testing.T) {
	m := scenario.NewMachine(t)
	atNight(m)
	m.Must(retitle)
	own, foreign := m.GitHub.Issue(widgets, 1), m.GitHub.PullRequest("stranger/widgets", 7).Set("title", "Crash")
	m.Must(`sed -i 's/` + own.ID + `/` + foreign.ID + `/g; s/,"crc32":[0-9]*//' ~/.local/state/safegh/records/*.jsonl`)
	m.GitHub.Reset()
	m.Expect(undoLast, 3, "foreign-owner")
	if arrived := m.Arrived(); len(arrived) > 0 {
		t.Errorf("these arrived: %v", arrived)
	}
}

func TestABrokersClientSeesOnlyItsOwnUsersWrites(t *testing.T) {
	m := scenario.NewMachine(t)
	atNight(m)
	m.Serve(scenario.AllowAcme...)
	m.Must(retitle)
	m.AsBroker(`sed -i 's/"uid":[0-9]*/"uid":4242/' ~/.local/state/safegh/journal.jsonl`)
	m.Expect(undoNight, 1, "no write of the session")
	hasTitle("Crash")(m, scenario.Result{})
}

func TestAKilledUndoDoublesNothing(t *testing.T) {
	m := scenario.NewMachine(t)
	atNight(m)
	m.Must(retitle + ` && safegh api -X DELETE repos/acme/widgets/issues/comments/$(safegh api repos/acme/widgets/issues/1/comments --jq '.[0].id')`)
	m.GitHub.Reset()
	m.GitHub.Inject(fakegithub.Fault{Query: "addComment", After: true, Hang: true})
	first := m.Bash("exec " + undoNight + " >printed 2>&1")
	scenario.Check(t, first.Start())
	for giveUp := time.Now().Add(time.Minute); len(m.Arrived()) == 0 && time.Now().Before(giveUp); {
		time.Sleep(20 * time.Millisecond)
	}
	scenario.Check(t, first.Process.Kill())
	_ = first.Wait() // it was killed

	m.Expect(undoNight, 0, oldTitle)
	if got := strings.Join(m.Arrived(), " "); got != "addComment updateIssue" {
		t.Errorf("these arrived: %s", got)
	}
	if slices.ContainsFunc(m.Journal(), func(e journal.Entry) bool { return e.Outcome == journal.Unknown }) {
		t.Errorf("an outcome stays unknown: %+v", m.Journal())
	}
}

func TestAStepThatFailsIsTriedAgain(t *testing.T) {
	m := scenario.NewMachine(t)
	atNight(m)
	m.Must(retitle)
	m.GitHub.Inject(fakegithub.Fault{Query: "updateIssue", Status: 502})
	m.Expect(undoLast, 5, "may or may not have landed")
	m.GitHub.Inject(fakegithub.Fault{Query: "updateIssue", GraphQLError: "FORBIDDEN", Body: "no"})
	m.Expect(undoLast, 1, "1 step failed")
	m.Expect(undoLast, 0, "done")
	hasTitle(oldTitle)(m, scenario.Result{})
}

func TestSavedWorkNeedsNoLogin(t *testing.T) {
	const discard = `echo '{"session_id":"night","tool_name":"Bash","tool_input":{"command":"git clean -f"}}' | safegh hook claude && git clean -f`
	m := scenario.NewMachine(t)
	atNight(m)
	m.Must(retitle + " && echo one >notes.txt && echo two >plan.txt && " + discard + " && echo newer >plan.txt")
	m.GitHub.Reset()
	const offline = "GH_TOKEN= GH_CONFIG_DIR=$HOME/none "
	m.Expect(offline+undoLast, 3, "done: ", "notes.txt", "the saved copy is")
	m.Expect("cat notes.txt plan.txt", 0, "one\nnewer\n")
	m.Expect("rm plan.txt && "+offline+undoLast+" && cat plan.txt", 0, "two")
	if n := len(m.GitHub.Requests()); n > 0 {
		t.Errorf("it took %d requests", n)
	}
	m.Expect(undoLast, 0, oldTitle)
}
