package write

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// read parses "METHOD /path" on api.github.com, or "METHOD URL".
func read(t *testing.T, request string, body io.Reader) *Request {
	t.Helper()
	method, address, _ := strings.Cut(request, " ")
	if strings.HasPrefix(address, "/") {
		address = "https://api.github.com" + address
	}
	req, err := http.NewRequestWithContext(t.Context(), method, address, body)
	if err != nil {
		t.Fatal(err)
	}
	req.Header.Set("Authorization", "token secret")
	req.Header.Set("Accept", "application/vnd.github+json")
	return Read(req, nil)
}

func mutation(text string) string {
	body, _ := json.Marshal(map[string]string{"query": "mutation{" + text + "{clientMutationId}}"})
	return string(body)
}

// describe words all that the rules take from a write's actions and IDs.
func describe(w *Write) string {
	if w == nil {
		return "read"
	} else if w.Malformed != "" {
		return "malformed: " + w.Malformed
	}
	var parts []string
	add := func(when bool, format string, args ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	for _, a := range w.Actions {
		for _, target := range a.Targets {
			add(true, "%s", target)
			add(target.PullRequest != 0, "#%d", target.PullRequest)
			add(target.Merge, "merge")
			add(target.Head, "head")
			add(target.Default, "default")
		}
		add(len(a.Likely) > 0, "likely %d", len(a.Likely))
		add(a.Account != "", "account %s", a.Account)
		add(a.Admin != "", "admin")
		add(len(a.Forced) > 0, "forced %v", a.Forced)
		add(len(a.Pushed) > 0, "pushed %v", a.Pushed)
		add(a.MergeMethod != "", "by %s", a.MergeMethod)
	}
	for _, id := range w.IDs {
		add(IsNumber(id.Value), "%s %s", id.Input, id.Value)
	}
	return strings.Join(parts, ", ")
}

func TestActions(t *testing.T) {
	const (
		repo = " /repos/a/b"
		gql  = "POST /graphql"
		oid  = `"9c1185a5c5e9fc54612808977ee8f548b2258d31"`
	)
	for _, c := range []struct{ request, body, want string }{
		{"GET" + repo, "", "read"},
		{"POST /markdown", `{"text":"x"}`, "read"},
		{gql, `{"query":"{viewer{login}}"}`, "read"},
		{"GET /graphql", "", "read"},
		{"POST https://github.com/a/b.git/git-upload-pack", "0000", "read"},

		{"POST" + repo + "/labels", `{"name":"x"}`, "a/b"},
		{"POST /repos/a%2Fb/labels", "", "a/b"},
		{"POST /repositories/12/labels", "", "repository 12"},
		{"POST /repo/labels", "", ""},
		{"POST https://example.com/repos/a/b/labels", "", ""},
		{"PUT /orgs/a/teams/t/repos/c/d", "", "a, c/d, admin"},
		{"POST" + repo + "/transfer", `{"new_owner":"c"}`, "a/b, c, admin"},
		{"POST" + repo + "/forks", `{"organization":"c"}`, "c, account forks"},
		{"POST" + repo + "/forks", `{"organization":"c","organization":null}`, "c, the token's account, account forks"},
		{"PUT /user/starred/a/b", "", "account social"},
		{"PATCH /gists/abc", "{}", "gist abc, account gists"},
		{"POST" + repo + "/issues/1/sub_issues", `{"sub_issue_id":5}`, "a/b, likely 1"},
		{"PATCH" + repo, `{"archived":true}`, "a/b, admin"},
		{"PATCH" + repo, `{"archived":false}`, "a/b"},
		{"PUT" + repo + "/environments/prod/secrets/KEY", "{}", "a/b"},

		{"DELETE" + repo + "/issues/comments/5", "", "a/b, comment number 5"},
		{"POST" + repo + "/pulls/7/comments/5/replies", "{}", "a/b, comment number 5"},
		{"POST" + repo + "/pulls/7/comments", `{"in_reply_to":5}`, "a/b, comment number 5"},
		{"PUT" + repo + "/pulls/7/reviews/6/dismissals", "{}", "a/b, review number 6"},

		{"PUT" + repo + "/pulls/7/merge", `{"merge_method":"squash"}`, "a/b, #7, merge, by squash"},
		{"PUT" + repo + "/pulls/7/update-branch", "", "a/b, #7, head, pushed [{ advance}]"},
		{"PUT" + repo + "/contents/x/y.txt", `{"branch":"main"}`, "a/b, pushed [{main advance}]"},
		{"DELETE" + repo + "/contents/y", `{"branch":"refs/heads/main"}`, "a/b, pushed [{main advance}]"},
		{"PUT" + repo + "/contents/y", `{}`, "a/b, default, pushed [{ advance}]"},
		{"PUT" + repo + "/contents/y", `{"branch":"x","branch":null}`, "a/b, default, pushed [{x advance} { advance}]"},
		{"POST" + repo + "/merges", `{"base":"main","head":"x"}`, "a/b, pushed [{main advance}]"},
		{"POST" + repo + "/merge-upstream", `{"branch":"main"}`, "a/b, pushed [{main advance}]"},
		{"PATCH" + repo + "/git/refs/heads/a/b", `{"force":false}`, "a/b, pushed [{a/b advance}]"},
		{"PATCH" + repo + "/git/refs/heads/main", `{"force":true}`, "a/b, forced [{main rewrite}]"},
		{"DELETE" + repo + "/git/refs/heads%2Fmain", "", "a/b, forced [{main delete}]"},
		{"DELETE" + repo + "/git/refs/tags/v1", "", "a/b"},
		{"POST" + repo + "/branches/a/b/rename", "", "a/b, forced [{a/b delete}]"},

		{gql, mutation(`mergePullRequest(input:{pullRequestId:"PR_a",mergeMethod:REBASE})`), "PR_a, merge, by REBASE"},
		{gql, mutation(`closeIssue(input:{issueId:"I_a",duplicateIssueId:"I_b"})`), "I_a"},
		{gql, mutation(`addStar(input:{starrableId:"R_a"})`), "account social"},
		{gql, mutation(`createRepository(input:{name:"x",visibility:PRIVATE})`), "the token's account, account repos"},
		{gql, mutation(`archiveRepository(input:{repositoryId:"R_a"})`), "R_a, admin"},
		{gql, mutation(`deleteRef(input:{refId:"REF_a"})`), "REF_a, forced [{ delete}]"},
		{gql, mutation(`updateRef(input:{refId:"REF_a",oid:` + oid + `})`), "REF_a, pushed [{ advance}]"},
		{gql, mutation(`updateRef(input:{force:true,refId:"REF_a",oid:` + oid + `})`), "REF_a, forced [{ rewrite}]"},
		{
			gql, mutation(`updateRefs(input:{repositoryId:"R_a",refUpdates:[{name:"refs/heads/x",afterOid:` + oid +
				`},{name:"refs/heads/y",afterOid:"0000"},{name:"refs/tags/v1",afterOid:"0000"}]})`),
			"R_a, forced [{y delete}], pushed [{x advance}]",
		},
		{gql, mutation(`createCommitOnBranch(input:{branch:{repositoryNameWithOwner:"a/b",branchName:"main"}})`), "a/b, pushed [{main advance}]"},
		{gql, mutation(`createCommitOnBranch(input:{branch:{id:"REF_a"}})`), "REF_a, pushed [{ advance}]"},
		{gql, mutation(`mergeBranch(input:{repositoryId:"R_a",base:"main",head:"x"})`), "R_a, pushed [{main advance}]"},
		{gql, mutation(`updatePullRequestBranch(input:{pullRequestId:"PR_a",updateMethod:REBASE})`), "PR_a, head, pushed [{ rewrite}]"},

		{"POST" + repo + "/../../c/d/labels", "", "malformed: its path holds a . or .. segment"},
		{"POST" + repo + "/labels", `{"_method":"DELETE"}`, "malformed: " + errOverride.Error()},
		{"GET /graphql?query=mutation%7Bx%7D", "", "malformed: its mutation is in the URL"},
		{gql, mutation(strings.Repeat(`deleteRef(input:{refId:"REF_a"}){x} `, maxBranches) + `deleteRef(input:{refId:"REF_a"})`),
			"malformed: it changes more than the limit of 100 branches"},
	} {
		if got := describe(read(t, c.request, strings.NewReader(c.body)).Write); got != c.want {
			t.Errorf("%s %.200s:\n got %s\nwant %s", c.request, c.body, got, c.want)
		}
	}
}

func TestTexts(t *testing.T) {
	const repo = " /repos/a/b"
	encoded := base64.StdEncoding.EncodeToString([]byte("x=1"))
	for _, c := range []struct {
		request, body string
		want          []Text
	}{
		{"POST" + repo + "/issues", `{"title":"T","body":"B","labels":["a","b"]}`, []Text{{"title", "T", Prose}, {"body", "B", Message}, {"labels", "a\nb", Value}}},
		{"POST" + repo + "/pulls/7/reviews", `{"comments":[{"body":"B"}]}`, []Text{{"body", "B", Message}}},
		{"POST" + repo + "/issues/1/comments?body=B", "", []Text{{"body", "B", Message}}},
		{"POST" + repo + "/releases", `{"name":"N","body":"B"}`, []Text{{"title", "N", Prose}, {"body", "B", Prose}}},
		{"POST /gists", `{"files":{"a":{"content":"C"}}}`, []Text{{"content", "C", Value}}},
		{"PUT" + repo + "/contents/a", `{"content":"` + encoded + `"}`, []Text{{"file", "x=1\n" + encoded, File}, {"path", "a", Value}}},
		{"POST" + repo + "/deployments", `{"payload":{"secret":"S"}}`, []Text{{"secret", "S", Value}}},
		{"POST https://uploads.github.com/repos/a/b/releases/1/assets", "x=1", []Text{{"file", "x=1", File}}},
		{"POST" + repo + "/labels", "name=x", []Text{{"text", "name=x", Value}}},
		{"PUT" + repo + "/actions/secrets/KEY", `{"encrypted_value":"E"}`, nil},
		{"POST" + repo + "/hooks", `{"config":{"secret":"S"}}`, nil},
		{"POST /graphql", mutation(`addComment(input:{subjectId:"I_a",body:"B"})`), []Text{{"body", "B", Message}}},
		{"POST /graphql", mutation(`mergePullRequest(input:{pullRequestId:"PR_a",commitBody:"B"})`), []Text{{"commitBody", "B", Prose}}},
	} {
		if got := read(t, c.request, strings.NewReader(c.body)).Write.Texts; !slices.Equal(got, c.want) {
			t.Errorf("%s %s:\n got %q\nwant %q", c.request, c.body, got, c.want)
		}
	}
}

func TestFingerprintCoversTheWholeBody(t *testing.T) {
	const upload = "POST https://uploads.github.com/repos/a/b/releases/1/assets?name=x"
	large := func(last string) io.Reader { return strings.NewReader(strings.Repeat("x", 2*smallUpload) + last) }
	// sent is how much of the body left before the request ended.
	fingerprint := func(request string, body io.Reader, sent int64) string {
		r := read(t, request, body)
		_, _ = io.CopyN(io.Discard, r.HTTP.Body, sent)
		r.Finish()
		return r.Write.Fingerprint
	}
	whole := fingerprint(upload, large("a"), 1<<30)
	if cutOff := fingerprint(upload, large("a"), 10); whole == "" || cutOff != whole {
		t.Errorf("the same upload has the fingerprints %q and %q", whole, cutOff)
	}
	if broken := fingerprint(upload, io.MultiReader(large("a"), iotest.ErrReader(io.ErrUnexpectedEOF)), 10); broken != "" {
		t.Errorf("a body that broke off has the fingerprint %q", broken)
	}
	distinct := []string{
		whole, fingerprint(upload, large("b"), 10), fingerprint(upload+"y", large("a"), 10),
		fingerprint("POST /repos/a/b/labels", strings.NewReader(`{"name":"a"}`), 0),
		fingerprint("POST /repos/a/b/labels", strings.NewReader(`{"name":"b"}`), 0),
		fingerprint("PATCH /repos/a/b/labels", strings.NewReader(`{"name":"b"}`), 0),
	}
	if len(slices.Compact(slices.Sorted(slices.Values(distinct)))) != len(distinct) {
		t.Errorf("some writes share a fingerprint: %q", distinct)
	}
}

func TestAWriteCanBeStoredAndSentLater(t *testing.T) {
	for request, body := range map[string]string{
		"POST /graphql":                 mutation(`addComment(input:{subjectId:"I_a",body:"Thanks"})`),
		"PUT /repos/a/b/contents/a.txt": `{"message":"Add","content":"eA=="}`,
	} {
		first := read(t, request, strings.NewReader(body)).Write
		text, err := json.Marshal(first)
		if err != nil || bytes.Contains(text, []byte("secret")) {
			t.Fatalf("%v: %s", err, text)
		}
		var stored Write
		if err := json.Unmarshal(text, &stored); err != nil {
			t.Fatal(err)
		}
		req, err := stored.NewRequest(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if again := Read(req, nil).Write; !reflect.DeepEqual(again, first) {
			t.Errorf("it was\n%+v\nand came back as\n%+v", first, again)
		}
	}
}
