package undo_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

const (
	playRepo = "acme/widgets"
	playPath = "repos/" + playRepo
)

type (
	fakeNode   = fakegithub.Node
	jsonObject = map[string]any
)

// A playground is the part of the fake GitHub that random writes land on.
type playground struct {
	t      *testing.T
	github *fakegithub.Server
	random *rand.Rand

	repo, project, item                                   *fakeNode
	issues, children, pulls, conversations                []*fakeNode
	labels, people, milestones, threads, comments, fields []*fakeNode
	branches, commits                                     []string
}

func newPlayground(t *testing.T, github *fakegithub.Server, random *rand.Rand) *playground {
	p := &playground{t: t, github: github, random: random, repo: github.Repo(playRepo)}
	for _, name := range []string{"v1", "v2"} {
		p.direct(byREST("POST", "/milestones", jsonObject{"title": name}))
		p.direct(byREST("POST", "/issues", jsonObject{"title": "Part of " + name}))
	}
	p.direct(byREST("POST", "/labels", jsonObject{"name": "area/good first", "color": "ffffff"}))
	github.AddProjectField("acme", "Points", "NUMBER")
	github.AddProjectField("acme", "Due", "DATE")
	github.AddProjectField("acme", "Status", "SINGLE_SELECT", "Todo", "Done")

	p.issues, p.children = p.repo.List("issues")[:2], p.repo.List("issues")[2:]
	p.pulls = []*fakeNode{github.PullRequest(playRepo, 7)}
	p.conversations = slices.Concat(p.issues, p.pulls)
	p.labels, p.milestones = p.repo.List("labels"), p.repo.List("milestones")
	p.people = []*fakeNode{github.Account("mona"), github.Account("hubot")}
	p.threads, p.comments = p.pulls[0].List("reviewThreads"), p.issues[0].List("comments")
	p.project = github.Account("acme").List("projectsV2")[0]
	p.item, p.fields = p.project.List("items")[0], p.project.List("fields")
	p.branches = []string{"scratch/a", "scratch/b"}
	for _, digit := range []string{"1", "2", "3"} {
		p.commits = append(p.commits, strings.Repeat(digit, 40))
		github.AddCommit(playRepo, strings.Repeat(digit, 40))
	}
	return p
}

// direct sends a write past safegh, as somebody on the web would, and returns the answer.
func (p *playground) direct(w apiCall) string {
	p.t.Helper()
	request, err := http.NewRequestWithContext(p.t.Context(), w.method, "https://api.github.com/"+w.path, strings.NewReader(w.body))
	scenario.Check(p.t, err)
	request.Header.Set("Authorization", "token "+fakegithub.FullToken)
	response, err := p.github.Transport().RoundTrip(request)
	scenario.Check(p.t, err)
	answer, err := io.ReadAll(response.Body)
	scenario.Check(p.t, err)
	scenario.Check(p.t, response.Body.Close())
	return string(answer)
}

// readIDs is a line whose answer holds every ID that a write may name.
const readIDs = `safegh api graphql -f query='{
	mona: user(login:"mona"){id} hubot: user(login:"hubot"){id}
	organization(login:"acme"){projectV2(number:1){id items(first:9){nodes{id}} fields(first:9){nodes{...on Node{id}}}}}
	repository(owner:"acme",name:"widgets"){
		id labels(first:9){nodes{id}} milestones(first:9){nodes{id}} refs(refPrefix:"refs/heads/",first:99){nodes{id}}
		issues(first:9){nodes{id databaseId comments(first:1){nodes{id databaseId}}}}
		pullRequest(number:7){id reviewThreads(first:9){nodes{id}}}
	}
}'`

// state describes all that an undo has to bring back. It reads the fake's own objects, not what safegh recorded.
func (p *playground) state() map[string]string {
	state := map[string]string{}
	for _, n := range slices.Concat(p.conversations, p.children) {
		where := fmt.Sprintf("#%d ", n.Get("number"))
		for _, field := range []string{"title", "body", "state", "baseRefName", "activeLockReason"} {
			state[where+field] = fmt.Sprint(n.Get(field))
		}
		for _, field := range []string{"isDraft", "locked", "isPinned"} {
			state[where+field] = fmt.Sprint(n.Get(field) == true)
		}
		if n.Type == "Issue" && n.Get("state") == "CLOSED" {
			state[where+"stateReason"] = fmt.Sprint(n.Get("stateReason"))
		}
		for field, key := range map[string]string{
			"labels": "name", "assignees": "login", "reactions": "content", "subIssues": "number", "comments": "body",
			"milestone": "title", "parent": "number", "autoMergeRequest": "mergeMethod",
		} {
			state[where+field] = linkedValues(n, field, key)
		}
	}
	for i, thread := range p.threads {
		state[fmt.Sprint("thread ", i)] = fmt.Sprint(thread.Get("isResolved"), linkedValues(thread, "comments", "body"))
	}
	for i, comment := range p.comments {
		state[fmt.Sprint("reactions to comment ", i)] = linkedValues(comment, "reactions", "content")
	}
	for _, value := range p.item.List("fieldValues") {
		state["field "+linkedValues(value, "field", "name")] = fmt.Sprint(value.Get("text"), value.Get("number"), value.Get("date"), value.Get("optionId"))
	}
	for _, ref := range p.repo.List("refs") {
		state[fmt.Sprint(ref.Get("prefix"), ref.Get("name"))] = linkedValues(ref, "target", "oid")
	}
	return state
}

// linkedValues lists, in no order of their own, one field of each node that a link or list leads to.
func linkedValues(n *fakeNode, field, key string) string {
	linked := n.List(field)
	if one, _ := n.Get(field).(*fakeNode); one != nil {
		linked = append(linked, one)
	}
	var values []string
	for _, other := range linked {
		values = append(values, fmt.Sprint(other.Get(key)))
	}
	slices.Sort(values)
	return fmt.Sprintf("%q", values)
}

// An apiCall is one request to GitHub.
type apiCall struct{ method, path, body string }

func byREST(method, path string, body jsonObject) apiCall {
	call := apiCall{method: method, path: playPath + path}
	if body != nil {
		encoded, _ := json.Marshal(body)
		call.body = string(encoded)
	}
	return call
}

func byQuery(query string, variables jsonObject) apiCall {
	call := byREST("POST", "", jsonObject{"query": query, "variables": variables})
	call.path = "graphql"
	return call
}

func byMutation(name string, input jsonObject) apiCall {
	inputType := fakegithub.Schema().Mutation.Fields.ForName(name).Arguments.ForName("input").Type
	return byQuery(fmt.Sprintf("mutation($input:%s){%s(input:$input){clientMutationId}}", inputType, name), jsonObject{"input": input})
}

// line spells the call as a shell line.
func (c apiCall) line() string {
	line := fmt.Sprintf("safegh api -X %s '%s'", c.method, c.path)
	if c.body == "" {
		return line
	}
	return line + " --input - <<'END'\n" + c.body + "\nEND"
}

func nodeIDs(nodes []*fakeNode) []string {
	ids := []string{}
	for _, n := range nodes {
		ids = append(ids, n.ID)
	}
	return ids
}
