package held_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestAnAgentAtATerminalAnswersOnlyByWithdrawing(t *testing.T) {
	const agent, other = "CLAUDE_CODE_SESSION_ID=s1 ", "CLAUDE_CODE_SESSION_ID=s2 "
	m := scenario.NewMachine(t)
	id := hold(m, agent+comment)
	scenario.ExpectText(t, m.AtTerminal(agent+"safegh inbox", "y\n").Stdout, id, "![y]es")
	scenario.ExpectText(t, m.AtTerminal(agent+"safegh inbox approve "+id, "y\n").Stdout, "refused (self-grant)")
	m.Expect(other+"safegh inbox reject "+id, 3, "self-grant")
	m.Expect("CLAUDECODE=1 safegh inbox reject "+id, 3, "self-grant")
	m.Must(agent + "safegh inbox reject " + id)
	m.Expect("safegh inbox wait "+id, 3, id+" was withdrawn by its agent")
	arrived(m, "")
}

func TestALiveTitleIsNotKept(t *testing.T) {
	const key = "ghp_Zq8LmN4vXc7RtY2wKb9HsD3fGj6PaE1uVo5i"
	m := scenario.NewMachine(t)
	m.GitHub.Issue(foreign, 1).Set("title", "Use "+key)
	id := hold(m, "safegh issue edit 1 -R stranger/widgets --title 'A clean title'")
	scenario.ExpectText(t, m.Must("safegh inbox show "+id), `"Use `, "!"+key)
	m.GitHub.Issue(foreign, 1).Set("title", "Try "+key)
	approve(m, id, 3, "the title of", "!"+key)
	m.Expect("! grep -rq "+key+" ~/.local/state", 0)
}

func TestAnAnswerIsLoggedAndNamedToARepeat(t *testing.T) {
	m := scenario.NewMachine(t)
	first := hold(m, comment)
	m.Must("safegh inbox reject " + first + " --reason 'Not there.'")
	m.Expect("safegh log -L 1", 0, first+" was rejected by the user: Not there.")
	m.Expect(comment, 3, first+" was rejected by the user: Not there.")
	second := hold(m, comment)
	approve(m, second, 0, "earlier:  "+first)
	m.Expect(comment, 3, second+" was sent: https://")
	scenario.ExpectText(t, m.Run("safegh issue comment 1 -R stranger/widgets --body 'It works on amd64.'").Stderr, isHeld, "!It repeats")
}

func TestWhatItReplacesIsWatched(t *testing.T) {
	const (
		issue   = " repos/stranger/widgets/issues/1"
		label   = "gh api" + issue + "/labels -f 'labels[]=urgent'"
		assign  = "gh api" + issue + "/assignees -f 'assignees[]=stranger'"
		plan    = "gh api -X PATCH" + issue + " -F milestone=$(gh api repos/stranger/widgets/milestones -f title=Next --jq .number)"
		graphql = `safegh api graphql -f id=$(safegh api` + issue + ` --jq .node_id) -f query='mutation($id:ID!){updateIssue(input:{id:$id,`
	)
	for _, c := range []struct{ name, line, change, watches string }{
		{name: "labels", line: "safegh api -X PUT" + issue + "/labels -f 'labels[]=bug'", change: label, watches: "labels"},
		{name: "no labels", line: graphql + "labelIds:[]}){clientMutationId}}'", change: label, watches: "labels"},
		{name: "assignees", line: "safegh api -X PATCH" + issue + " -F 'assignees[]'", change: assign, watches: "assignees"},
		{name: "milestone", line: "safegh api -X PATCH" + issue + " -F milestone=null", change: plan, watches: "milestone"},
		{name: "no milestone", line: graphql + "milestoneId:null}){clientMutationId}}'", change: plan, watches: "milestone"},
		{name: "one more label", line: "safegh api" + issue + "/labels -f 'labels[]=bug'", change: label},
		{name: "something else", line: "safegh api -X PUT" + issue + "/labels -f 'labels[]=bug'", change: assign},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := scenario.NewMachine(t)
			id := hold(m, c.line)
			m.Must(c.change)
			if c.watches == "" {
				approve(m, id, 0, "Sent "+id)
				return
			}
			fact := "the " + c.watches + " of stranger/widgets#1"
			approve(m, id, 3, "refused (changed-target)", "the "+c.watches+" of ")
			approve(m, hold(m, c.line), 0, fact+", which it replaces: ")
		})
	}
}
