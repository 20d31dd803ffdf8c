package write

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

const (
	apiRoot = "https://api.github.com"
	gitRoot = "https://github.com/a/b.git"
	noOID   = "0000000000000000000000000000000000000000"
	anOID   = "9c1185a5c5e9fc54612808977ee8f548b2258d31"
)

var requestSeeds = []struct{ method, address, body, want string }{
	{method: "GET", address: apiRoot + "/repos/a/b/issues?state=open", want: "read"},
	{method: "GET", address: apiRoot + "/repos/a/b?_method=DELETE", want: "malformed"},
	{method: "GET", address: apiRoot + "/graphql?query=%7Bviewer%7Blogin%7D%7D", want: "read"},
	{method: "GET", address: apiRoot + "/graphql?query=mutation%7Ba%7D", want: "malformed"},
	{method: "POST", address: apiRoot + "/markdown", body: `{"text":"x"}`, want: "read"},
	{method: "POST", address: apiRoot + "/graphql", body: `{"query":"{viewer{login}}"}`, want: "read"},
	{method: "POST", address: apiRoot + "/graphql", body: mutation(`addComment(input:{subjectId:"I_a",body:"Hi"})`), want: "a write"},
	{
		method: "POST", address: apiRoot + "/graphql", want: "a write",
		body: `{"query":"query A{a} mutation B($i:X!){mergePullRequest(input:$i){a}}","operationName":"B","variables":{"i":{"pullRequestId":"PR_a"}}}`,
	},
	{method: "POST", address: apiRoot + "/repos/a/b/issues/1/comments?x=1;y=2", body: `{"body":"Hi @mona"}`, want: "a write"},
	{method: "POST", address: apiRoot + "/repos/a/b/labels?name=caf\xe9", want: "a write"},
	{method: "PUT", address: apiRoot + "/repos/a/b/contents/x%2Fy.txt", body: `{"branch":"main","content":"aGk="}`, want: "a write"},
	{method: "PATCH", address: apiRoot + "/repos/a/b/git/refs/heads/main", body: `{"force":true}`, want: "a write"},
	{method: "DELETE", address: "https://github.com/api/v3/repos/a/b/issues/comments/5", want: "a write"},
	{method: "POST", address: "https://uploads.github.com/repos/a/b/releases/1/assets?name=x", body: "\x00\xff", want: "a write"},
	{method: "POST", address: "https://elsewhere.invalid/repos/a/b/labels", body: "{}", want: "a write"},
	{method: "POST", address: gitRoot + "/git-upload-pack", body: "0000", want: "read"},
	{method: "POST", address: gitRoot + "/git-receive-pack", body: "0000", want: "read"},
	{method: "POST", address: gitRoot + "/git-receive-pack", body: "0065" + noOID + " " + anOID + " refs/heads/main0000PACK", want: "a write"},
	{method: "POST", address: gitRoot + "/info/lfs/objects/batch", body: `{"operation":"download"}`, want: "read"},
	{method: "POST", address: gitRoot + "/info/lfs/objects/batch", body: `{"operation":"upload"}`, want: "a write"},
}

// Nothing that could write is taken for a read, the body goes on unchanged,
// and a write that was stored is sent again as the same write. No request is sent anywhere.
func FuzzRead(f *testing.F) {
	for _, seed := range requestSeeds {
		f.Add(seed.method, seed.address, []byte(seed.body))
		req, err := http.NewRequestWithContext(f.Context(), seed.method, seed.address, strings.NewReader(seed.body))
		if err != nil {
			f.Fatal(err)
		}
		if got := takenFor(Read(req, nil).Write); got != seed.want {
			f.Errorf("%+v is taken for %s", seed, got)
		}
	}
	f.Fuzz(func(t *testing.T, method, address string, body []byte) {
		req, err := http.NewRequestWithContext(t.Context(), method, address, bytes.NewReader(body))
		if err != nil || req.URL.Scheme != "https" || req.URL.Host == "" {
			return
		}
		r := Read(req, nil)
		if takenFor(r.Write) == "malformed" {
			return
		}
		sent, err := io.ReadAll(r.HTTP.Body)
		isProbe := r.Write == nil && r.Push != nil // nothing that follows git's empty list of commands goes on
		if err != nil || (!bytes.Equal(sent, body) && !isProbe) {
			t.Fatalf("the body goes on as %q (%v)", sent, err)
		}
		switch r.Finish(); {
		case r.Write == nil && couldWrite(r.HTTP, sent):
			t.Error("it is taken for a read")
		case r.Write == nil:
		case r.Write.Fingerprint == "" || len(r.Write.Actions) == 0:
			t.Errorf("the write is incomplete: %+v", r.Write)
		case !r.Write.Streamed:
			expectSameAfterStoring(t, r.Write)
		}
	})
}

func takenFor(w *Write) string {
	switch {
	case w == nil:
		return "read"
	case w.Malformed != "":
		return "malformed"
	}
	return "a write"
}

var postsThatRead = regexp.MustCompile(`(?i)^(/api(/v3|/uploads)?)?/(markdown(/raw)?|applications/[^/]+/token)$|` +
	`/(git-upload-pack|info/lfs/locks/verify|releases/generate-notes|attestations/bulk-list)$`)

// couldWrite judges a request without the package's tables and parsers.
func couldWrite(req *http.Request, body []byte) bool {
	where := path.Clean("/" + req.URL.Path)
	var fields map[string]any
	_ = json.Unmarshal(body, &fields) // what is no object has none
	query, _ := fields["query"].(string)
	operation, _ := fields["operationName"].(string)
	switch {
	case req.URL.Query().Has("_method"):
		return true
	case strings.EqualFold(path.Base(where), "graphql") && req.Method != http.MethodGet && req.Method != http.MethodHead:
		return runsMutation(query, operation) || runsMutation(req.URL.Query().Get("query"), "")
	case req.Method == http.MethodGet || req.Method == http.MethodHead:
		isGraphQL := req.URL.Host == "api.github.com" && req.URL.Path == "/graphql"
		return isGraphQL && (runsMutation(query, operation) || runsMutation(req.URL.Query().Get("query"), ""))
	case req.Method != http.MethodPost:
		return true
	case strings.HasSuffix(where, "/git-receive-pack"):
		return bytes.Contains(body, []byte(" refs/"))
	case strings.HasSuffix(where, "/info/lfs/objects/batch"):
		return fields["operation"] == "upload"
	}
	return !postsThatRead.MatchString(where)
}

func runsMutation(query, operation string) bool {
	document, err := parser.ParseQuery(&ast.Source{Input: query})
	return err == nil && slices.ContainsFunc(document.Operations, func(o *ast.OperationDefinition) bool {
		return o.Operation == ast.Mutation && (operation == "" || o.Name == operation)
	})
}

func expectSameAfterStoring(t *testing.T, w *Write) {
	text, err := json.Marshal(w)
	if err != nil {
		t.Fatal(err)
	}
	var stored Write
	if err := json.Unmarshal(text, &stored); err != nil {
		t.Fatal(err)
	}
	req, err := stored.NewRequest(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	again := Read(req, nil).Write
	if describe(again) != describe(w) || again.Fingerprint != w.Fingerprint {
		t.Errorf("stored:     %+v\nsent again: %+v", w, again)
	}
}
