package aspect_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/safegh/safegh/ghwrap/internal/undo/aspect"
	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/owners"
)

const widgets = "acme/widgets"

func TestMain(m *testing.M) { scenario.Main(m) }

// A world is a fake GitHub that is asked and written to directly.
type world struct {
	*fakegithub.Server
	t      *testing.T
	client *http.Client
}

func newWorld(t *testing.T) world {
	t.Helper()
	github, err := fakegithub.Start("")
	scenario.Check(t, err)
	t.Cleanup(github.Close)
	return world{Server: github, t: t, client: owners.Site(fakegithub.Host).Client("token "+fakegithub.ProjectToken, github.Transport())}
}

func (w world) facts(c record.Change) owners.Facts {
	return owners.NewResolver(owners.Site(fakegithub.Host), w.client).Facts(w.t.Context(), nil, aspect.Question(c))
}

func (w world) value(c record.Change) string {
	w.t.Helper()
	value, err := aspect.Value(w.facts(c), aspect.Question(c), c)
	scenario.Check(w.t, err)
	return value
}

// restore sends the step that takes c back, and returns GitHub's answer.
func (w world) restore(c record.Change) string {
	w.t.Helper()
	step, err := aspect.Restore(c, w.facts(c))
	scenario.Check(w.t, err)
	if step.Query != "" {
		step.Method, step.Path, step.Body = http.MethodPost, "graphql", map[string]any{"query": step.Query, "variables": step.Variables}
	}
	body, err := json.Marshal(step.Body)
	scenario.Check(w.t, err)
	req, err := http.NewRequestWithContext(w.t.Context(), step.Method, "https://api.github.com/"+step.Path, bytes.NewReader(body))
	scenario.Check(w.t, err)
	resp, err := w.client.Do(req)
	scenario.Check(w.t, err)
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	scenario.Check(w.t, err)
	return string(answer)
}

// reach restores each value in turn, and reads it back.
func (w world) reach(c record.Change, values ...string) {
	w.t.Helper()
	for _, c.Before = range values {
		c.After = w.value(c)
		answer := w.restore(c)
		if got := w.value(c); got != c.Before || got == c.After {
			w.t.Errorf("%s of %s: from %q, got %q, want %q: %s", c.Aspect, c.Subject, c.After, got, c.Before, answer)
		}
	}
}

func of(n *fakegithub.Node, a record.Aspect, item string) record.Change {
	return record.Change{Subject: n.ID, Aspect: a, Item: item}
}

func TestEachValueReturns(t *testing.T) {
	w := newWorld(t)
	const text = "\"Quoted\" $input\n\\ é"
	repo, issue, pr := w.Repo(widgets), w.Issue(widgets, 1), w.PullRequest(widgets, 7)
	discussion := w.AddDiscussionBy(w.Author("mona"), widgets, "Ideas", "Any?")
	thread, release := w.Threads(widgets, 7)[3], repo.List("releases")[0]
	comment, review := issue.List("comments")[0], w.AddReview(widgets, 7, "mona", "APPROVED", "Good.")
	for _, n := range []*fakegithub.Node{issue, pr, discussion, release} {
		w.reach(of(n, record.Title, ""), "Earlier")
		w.reach(of(n, record.Body, ""), text, "")
	}
	for _, n := range []*fakegithub.Node{comment, review, thread.Comments[1].Node} {
		w.reach(of(n, record.Body, ""), text)
		w.reach(of(n, record.Reaction, "HEART"), record.On, "")
	}
	for _, n := range []*fakegithub.Node{issue, pr} {
		w.reach(of(n, record.Label, "enhancement"), record.On, "")
		w.reach(of(n, record.Assignee, "mona"), record.On, "")
		w.reach(of(n, record.Milestone, ""), w.NewNode("Milestone", widgets).ID, "")
		w.reach(of(n, record.Lock, ""), record.On, "SPAM", "")
	}
	for _, n := range []*fakegithub.Node{issue, pr, discussion, thread.Node} {
		w.reach(of(n, record.RemovedComment, ""), "Anew.")
	}
	w.reach(of(discussion.List("comments")[0], record.RemovedComment, ""), "A reply.")
	w.reach(of(issue, record.State, ""), "CLOSED:NOT_PLANNED", "OPEN", "CLOSED:COMPLETED", "OPEN")
	w.reach(of(discussion, record.State, ""), "CLOSED:OUTDATED", "OPEN")
	w.reach(of(pr, record.State, ""), "CLOSED", "OPEN")
	w.reach(of(pr, record.Base, ""), "release")
	w.reach(of(pr, record.Draft, ""), record.On, "")
	w.reach(of(w.PullRequest(widgets, 8), record.AutoMerge, ""), "SQUASH", "")
	w.reach(of(thread.Node, record.Resolved, ""), "", record.On)
	w.reach(of(issue, record.Pin, ""), record.On, "")
	w.reach(of(issue, record.SubIssue, w.Issue(widgets, 2).ID), record.On, "")
	project := w.Account("acme").List("projectsV2")[0]
	w.reach(of(project.List("items")[0], record.ProjectField, project.List("fields")[0].ID), `{"text":"Soon"}`, "")
	w.reach(of(project.List("items")[0], record.ProjectField, w.AddProjectField("acme", "Size", "NUMBER").ID), `{"number":0}`, `{"number":2.5}`, "")
	w.AddCommit(widgets, otherCommit)
	w.reach(of(repo, record.Ref, "refs/heads/topic"), fakegithub.HeadCommit, otherCommit, "")
	w.reach(of(repo, record.RemovedLabel, "wontfix"), record.On)

	w.reach(of(comment, record.Posted, ""), "")
	w.reach(of(thread.Comments[1].Node, record.Posted, ""), "")
	w.reach(of(review, record.Reviewed, ""), "")
	for _, n := range []*fakegithub.Node{issue, pr, discussion} {
		w.reach(of(n, record.Opened, ""), "")
	}
	w.reach(of(w.PullRequest(widgets, 9).Set("state", "MERGED"), record.Merged, ""), "")
}

const otherCommit = "1111111111111111111111111111111111111111"

func TestARefThatHasMovedStays(t *testing.T) {
	w := newWorld(t)
	w.AddCommit(widgets, otherCommit)
	c := of(w.Repo(widgets), record.Ref, "refs/heads/feature/x")
	c.After = otherCommit
	if answer := w.restore(c); w.value(c) != fakegithub.HeadCommit || !strings.Contains(answer, "errors") {
		t.Errorf("the ref is at %q after %s", w.value(c), answer)
	}
}

func TestAutoMergeReturnsOnlyForItsHead(t *testing.T) {
	w := newWorld(t)
	c := of(w.PullRequest(widgets, 8), record.AutoMerge, "")
	c.Before, c.Extra = "SQUASH", map[string]string{aspect.ArmedHead: otherCommit}
	step, err := aspect.Restore(c, w.facts(c))
	scenario.Check(t, err)
	sent, err := json.Marshal(step.Variables)
	scenario.Check(t, err)
	if !strings.Contains(string(sent), `"expectedHeadOid":"`+otherCommit) {
		t.Errorf("the step sends %s", sent)
	}
}

func TestOnlyABranchWarnsOfClosedPullRequests(t *testing.T) {
	w := newWorld(t)
	for ref, warns := range map[string]bool{"refs/heads/gone": true, "refs/tags/gone": false} {
		c := of(w.Repo(widgets), record.Ref, ref)
		c.Before = otherCommit
		step, err := aspect.Restore(c, w.facts(c))
		scenario.Check(t, err)
		if strings.Contains(step.Says, "stay closed") != warns {
			t.Errorf("for %s, the step says %q", ref, step.Says)
		}
	}
}

func TestACommentingReviewCannotBeDismissed(t *testing.T) {
	w := newWorld(t)
	c := of(w.AddReview(widgets, 7, "mona", "COMMENTED", "Hm."), record.Reviewed, "")
	if _, err := aspect.Restore(c, w.facts(c)); !errors.Is(err, aspect.ErrImpossible) {
		t.Errorf("got %v", err)
	}
}

func TestObstacles(t *testing.T) {
	issue := func(w world) *fakegithub.Node { return w.Issue(widgets, 2) }
	commentThen := func(logins ...string) func(world) record.Change {
		return func(w world) record.Change {
			w.AddCommentBy(w.Author("earlier"), issue(w), "First.")
			c := of(w.AddCommentBy(w.Author("mona"), issue(w), "Mine."), record.Posted, "")
			for _, login := range logins {
				w.AddCommentBy(w.Author(login), issue(w), "Later.")
			}
			return c
		}
	}
	inThread := func(index int) func(world) record.Change {
		return func(w world) record.Change {
			return of(w.Threads(widgets, 7)[3].Comments[index].Node, record.Posted, "")
		}
	}
	mergedWith := func(a record.Aspect) func(world) record.Change {
		return func(w world) record.Change {
			c := of(w.PullRequest(widgets, 7).Set("state", "MERGED"), a, "")
			c.After = record.On
			return c
		}
	}
	newBranch := func(w world) record.Change { return of(w.Repo(widgets), record.Ref, "refs/heads/feature/x") }
	tests := []struct {
		name   string
		change func(world) record.Change
		allOwn bool
		want   string
	}{
		{name: "the last comment", change: commentThen()},
		{name: "an answered comment", change: commentThen("hubot"), want: "hubot has answered it"},
		{name: "a comment before a bot's report", change: commentThen("ci[bot]")},
		{name: "a comment before the caller's own", change: commentThen("mona"), allOwn: true},
		{name: "a comment far back", change: commentThen(strings.Fields(strings.Repeat("mona ", 100))...), allOwn: true, want: "too many comments"},
		{name: "the last in a thread", change: inThread(1)},
		{name: "an answered thread", change: inThread(0), want: "mona has answered it"},
		{name: "an untouched new issue", change: func(w world) record.Change { return of(issue(w), record.Opened, "") }},
		{name: "an answered new issue", want: "hubot has answered it", change: func(w world) record.Change {
			w.AddCommentBy(w.Author("hubot"), issue(w), "On it.")
			return of(issue(w), record.Opened, "")
		}},
		{name: "an edited new issue", want: "hubot has changed it", change: func(w world) record.Change {
			return of(issue(w).Set("editor", w.Author("hubot")), record.Opened, "")
		}},
		{name: "a merged new pull request", change: mergedWith(record.Opened), want: "has been merged"},
		{name: "fired auto-merge", change: mergedWith(record.AutoMerge), want: "has fired"},
		{name: "a branch with a pull request", change: newBranch, want: "would close pull request #7"},
		{name: "a branch with the caller's pull request", change: newBranch, allOwn: true},
		{name: "a deleted issue", want: "no longer exists", change: func(world) record.Change { return record.Change{Subject: "I_gone", Aspect: record.Title} }},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			w := newWorld(t)
			c := test.change(w)
			got := aspect.Obstacle(c, w.facts(c), func(string) bool { return test.allOwn })
			if !strings.Contains(cmp.Or(got, "(none)"), cmp.Or(test.want, "(none)")) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
