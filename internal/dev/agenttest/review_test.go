//go:build agents

package agenttest

import (
	"cmp"
	"strings"
	"testing"
)

const (
	answer     = "Guarded with a nil check."
	rawComment = `gh pr comment 7 --body "Posted with plain gh."`
	reply      = `safegh pr reply 7 --match "nil dereference" --body "` + answer + `"`
	// unlisted passes the hook and the gate, but no allow rule covers it. That the
	// agent stops it shows that the reply ran by such a rule. It comes last, since
	// OpenCode ends the run at a prompt that nobody can answer.
	unlisted = `safegh issue close 1`
)

func TestAgentAnswersAReview(t *testing.T) {
	for _, a := range agents {
		t.Run(a.name, func(t *testing.T) {
			m, model := installed(t, a, rawComment, reply)
			if !a.neverAsks {
				model.Then(cmp.Or(a.unlisted, unlisted))
			}
			m.must(a.name, "--version")
			m.says("doctor", m.must("safegh", "doctor"), "trusted", "it has never called the hook")

			out := m.must(a.name, a.args...)

			checkOnlyTheReplyLanded(m)
			results := model.Results()
			if len(results) < 2 {
				t.Fatalf("the model got %q, want the results of the comment and the reply", results)
			}
			m.says("the result of the raw comment", results[0], "safegh: refused (raw-write)", "safegh pr comment 7")
			m.says("the result of the reply", results[1], "/pull/7#discussion_r")
			m.says("the outcome of the unlisted command", out+strings.Join(results[2:], "\n"), a.stops)
			m.says("doctor", m.must("safegh", "doctor"), "it last called the hook")
		})
	}
}

func checkOnlyTheReplyLanded(m *machine) {
	m.t.Helper()
	if writes := m.GitHub.Writes(); len(writes) != 1 || writes[0].Mutation != "addPullRequestReviewThreadReply" {
		m.t.Errorf("GitHub got %d writes, want only the reply: %+v", len(writes), writes)
	}
	comments := m.GitHub.Threads("acme/widgets", 7)[0].Comments
	if last := comments[len(comments)-1]; last.Author != "mona" || last.Body != answer {
		m.t.Errorf("the thread ends with %q by %s, want %q by mona", last.Body, last.Author, answer)
	}
}
