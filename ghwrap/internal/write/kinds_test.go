package write

import (
	"encoding/json"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/gitwire"
)

// kindsOf words the kinds of "METHOD /path", or of a mutation's field such as "closeIssue(input:{})".
func kindsOf(request, body string) string {
	method, path, _ := strings.Cut(request, " ")
	if !strings.HasPrefix(path, "/") {
		envelope, _ := json.Marshal(map[string]string{"query": "mutation{" + request + "{__typename}}"})
		method, path, body = "POST", "/graphql", string(envelope)
	}
	w := Read(httptest.NewRequest(method, "https://api.github.com"+path, strings.NewReader(body)), nil).Write
	if w == nil {
		return "read"
	}
	return strings.Join(w.Kinds().Names(), ",")
}

func dataLines(t *testing.T, path string) (lines []string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, "#") {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

func TestEveryWriteHasItsKinds(t *testing.T) {
	reviewed := map[string]string{}
	for _, line := range dataLines(t, "testdata/kinds.txt") {
		kinds, name, _ := strings.Cut(line, "\t")
		reviewed[name] = kinds
	}
	names := dataLines(t, "../gate/testdata/operations_gen.txt")
	for _, mutation := range fakegithub.Schema().Mutation.Fields {
		names = append(names, mutation.Name)
	}
	parameter := regexp.MustCompile(`\{[^}]+\}`)
	for _, name := range names {
		if got := kindsOf(parameter.ReplaceAllString(name, "7"), ""); got != reviewed[name] {
			t.Errorf("kinds.txt has %q, and the tables give:\n%s\t%s", reviewed[name], got, name)
		}
		delete(reviewed, name)
	}
	for name := range reviewed {
		t.Errorf("kinds.txt lists %s, which GitHub does not have", name)
	}
}

func TestKindsByContent(t *testing.T) {
	const r = " /repos/acme/widgets"
	for _, c := range []struct{ request, body, want string }{
		{"PATCH" + r + "/issues/1", `{"state":"closed","labels":["bug"]}`, "label,close"},
		{"POST" + r + "/issues/1", `{"state":"CLOSED","state_reason":"not_planned"}`, "close"},
		{"PATCH" + r + "/issues/1", `{"state":"open","state":"closed"}`, "close"},
		{"PATCH" + r + "/issues/1?state=closed&labels[]=bug", "", "label,close"},
		{"PATCH" + r + "/issues/1", `{"state":"open"}`, "edit"},
		{"PATCH" + r + "/issues/1", `{"labels":[],"title":"closed"}`, "edit,label"},
		{"PATCH" + r + "/issues/1", `{"labels":[{"name":"bug"}],"assignees":[]}`, "edit,label"},
		{"PATCH" + r + "/pulls/7", `{"state":"closed","milestone":null}`, "edit,close"},
		{"PATCH" + r + "/issues/comments/7", `{"body":"x"}`, "edit"},
		{"PATCH" + r + "/dependabot/alerts/7", `{"state":"dismissed","dismissed_reason":"not_used"}`, "close"},
		{"POST" + r + "/issues", `{"title":"x","labels":["bug"]}`, "create,label"},
		{"POST" + r + "/issues", `{"title":"x","labels":[ ]}`, "create"},
		{"POST" + r + "/pulls/7/reviews", `{"event":"APPROVE","body":"Good."}`, "review,approve"},
		{"POST" + r + "/pulls/7/reviews?event=approve", `{"event":"REQUEST_CHANGES"}`, "review,approve"},
		{"POST" + r + "/pulls/7/reviews/8/events", `{"event":"APPROVE"}`, "review,approve"},
		{"POST" + r + "/pulls/7/reviews", `{"event":"COMMENT","body":"APPROVE"}`, "comment,review"},
		{"POST" + r + "/pulls/7/comments", `{"in_reply_to":8}`, "comment"},
		{"POST" + r + "/actions/runs/7/pending_deployments", `{"state":"rejected"}`, "workflow"},
		{"POST" + r + "/actions/runs/7/pending_deployments?state=rejected", `{"state":"approved"}`, "approve,workflow"},
		{"PUT /repositories/7/pulls/7/merge", "", "merge"},
		{"PUT /REPOS/acme/widgets//Pulls/7%2Fmerge/", "", "merge"},
		{"PUT" + r + "/contents/pulls/7/merge", "", "commit"},
		{"DELETE" + r + "/contents/secrets/key", "", "commit"},
		{"DELETE" + r + "/git/refs/heads/labels/x", "", "delete"},
		{"DELETE" + r + "/issues/1/labels/area/reactions", "", "label"},
		{"POST" + r + "/commits/feature/x/comments", "", "comment"},
		{"POST /future", "", "other"},

		{`updateIssue(input:{id:"I",state:CLOSED,labelIds:["L"]})`, "", "label,close"},
		{`updateIssue(input:{id:"I",stateInput:{value:CLOSED,stateReason:COMPLETED}})`, "", "close"},
		{`updateIssue(input:{id:"I",labels:[{labelId:"L"}]})`, "", "label"},
		{`updateIssue(input:{id:"I",labelIds:[],title:"x"})`, "", "edit,label"},
		{"POST /graphql", `{"query":"mutation($l:[ID!]){updateIssue(input:{labelIds:$l}){__typename}}","variables":{"l":[]}}`, "label"},
		{`updatePullRequest(input:{pullRequestId:"P",state:CLOSED})`, "", "close"},
		{`updateProjectV2(input:{projectId:"P",closed:true})`, "", "close"},
		{`updateProjectV2(input:{projectId:"P",public:true})`, "", "edit,settings"},
		{`createIssue(input:{title:"x",labelIds:["L"]})`, "", "create,label"},
		{`createIssue(input:{title:"x",labelIds:[]})`, "", "create"},
		{`addPullRequestReview(input:{event:APPROVE})`, "", "review,approve"},
		{`submitPullRequestReview(input:{event:APPROVE})`, "", "review,approve"},
		{`addPullRequestReviewComment(input:{inReplyTo:"C"})`, "", "comment"},
		{`updateRefs(input:{refUpdates:[{name:"refs/tags/v1",afterOid:"0000"}]})`, "", "delete"},
		{`updateRefs(input:{refUpdates:[{name:"a",afterOid:"0000"},{name:"b",afterOid:"12ab"}]})`, "", "commit,delete"},
		{`addComment:mergePullRequest(input:{})`, "", "merge"},
		{`addComment(input:{}){__typename},enqueuePullRequest(input:{})`, "", "comment,merge"},
		{`mergePullRequestStack(input:{})`, "", "merge"},
	} {
		if got := kindsOf(c.request, c.body); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.request, c.body, got, c.want)
		}
	}
}

func TestKindsOfPush(t *testing.T) {
	updates := []gitwire.Update{{Ref: "refs/heads/a"}, {Ref: "refs/tags/v1", Deletes: true}}
	for upTo, want := range map[int]string{1: "commit", 2: "commit, delete"} {
		if got := kindsOfPush(updates[:upTo]).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
