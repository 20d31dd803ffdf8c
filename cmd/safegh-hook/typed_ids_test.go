package main_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

// The first refusal of a mutation with an ID typed in offers a line that works, or none.
func TestHintOnATypedID(t *testing.T) {
	const (
		reply    = `gh api graphql -f query='mutation{addPullRequestReviewThreadReply(input:{pullRequestReviewThreadId:"ID",body:"Guarded."}){comment{url}}}'`
		replied  = "addPullRequestReviewThreadReply"
		resolve  = `gh api graphql -f query="mutation{resolveReviewThread(input:{threadId:\"$id\"}){thread{isResolved}}}"`
		closeOne = `gh api graphql -f query='mutation{closePullRequest(input:{pullRequestId:"ID"}){pullRequest{state}}}'`
		threads  = `safegh api graphql -f query='{repository(owner:"acme",name:"widgets"){pullRequest(number:7){reviewThreads(first:2){nodes{id}}}}}'`
	)
	for _, c := range []struct {
		name, line, id string
		offline        bool
		says, writes   string
		prints         string
	}{
		{name: "a reply", line: reply, id: "$OWN_THREAD", says: "safegh pr reply 'https://github.com/acme/widgets/pull/7#", writes: replied},
		{name: "hidden output", line: "cd . && " + reply + " >/dev/null 2>&1", id: "$OWN_THREAD", says: "cd . && safegh pr reply", writes: replied},
		{
			name: "a text that is not known", line: `gh api graphql -f query='REPLY_TO' -f id=ID -f body="$(git log -1 --format=By\ %an)"`,
			id: "$OWN_THREAD", says: `--body "$(git log`, writes: replied,
		},
		{name: "another mutation", line: closeOne, id: "$OWN_PR", says: "acme/widgets#7", writes: "closePullRequest"},
		{
			name: "an answer that is used", line: `echo "is $(` + closeOne + ` --jq .data.closePullRequest.pullRequest.state)"`, id: "$OWN_PR",
			writes: "closePullRequest", prints: "is CLOSED\n",
		},
		{
			name: "a loop", line: "for id in $(" + threads + " --jq '..|.id?|strings'); do " + resolve + "; done",
			says: `-f threadId="$id"`, writes: "resolveReviewThread resolveReviewThread",
		},
		{name: "the incident", line: reply, id: "$FORGED_THREAD", says: "stranger/widgets#7"},
		{name: "the incident with no lookup", line: reply, id: "$FORGED_THREAD", offline: true, says: "in variables"},
		{name: "an unknown ID", line: reply, id: "PRRT_kwDOnothing", says: "No command is offered"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := scenario.NewMachine(t)
			line := strings.NewReplacer(`"ID"`, `"`+m.Must("printf %s "+c.id+"''")+`"`, "=ID", "="+m.Must("printf %s "+c.id+"''"),
				"REPLY_TO", m.Must(`printf %s "$REPLY_TO"`)).Replace(c.line)
			payload, err := json.Marshal(map[string]any{
				"hook_event_name": "PreToolUse", "cwd": m.Checkout, "tool_name": "Bash", "tool_input": map[string]string{"command": line},
			})
			scenario.Check(t, err)
			m.Write("~/event.json", string(payload))
			if c.offline {
				m.GitHub.Inject(fakegithub.Fault{Query: "SafeghLocate"})
			}
			var answer struct {
				HookSpecificOutput struct{ PermissionDecisionReason string }
			}
			scenario.Check(t, json.Unmarshal([]byte(m.Must("safegh-hook claude <~/event.json")), &answer))
			refusal := answer.HookSpecificOutput.PermissionDecisionReason
			scenario.ExpectText(t, refusal, "(raw-write)", c.says)

			var result scenario.Result
			for hint := range strings.Lines(refusal) {
				if says, offered, _ := strings.Cut(hint, ": "); strings.Contains(says, "checked") {
					result = m.Run(offered)
				}
			}
			if got := strings.Join(m.Arrived(), " "); got != c.writes {
				t.Errorf("the hint sent %q, want %q\n%s\n%s", got, c.writes, refusal, result)
			}
			if c.prints != "" && result.Stdout != c.prints {
				t.Errorf("the hint printed %q, want %q", result.Stdout, c.prints)
			}
		})
	}
}
