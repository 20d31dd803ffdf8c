package fakegithub_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

func TestREST(t *testing.T) {
	for _, tc := range []struct {
		method, path, body string
		status             int
		want, writes       string
	}{
		{method: "GET", path: "/repos/acme/widgets/rules/branches/main", status: 200, want: `"type":"non_fast_forward"`},
		{method: "GET", path: "/repos/acme/widgets/rules/branches/absent", status: 200, want: `[]`},
		{method: "GET", path: "/repos/acme/widgets/branches/release", status: 200, want: `"protected":true`},
		{method: "GET", path: "/repos/acme/widgets/branches/feature%2Fx", status: 200, want: `"protected":false`},
		{method: "GET", path: "/repos/stranger/widgets", status: 200, want: `"triage":false`},
		{method: "GET", path: "/repos/acme/absent", status: 404},
		{method: "GET", path: "/repos/acme/moved/issues/1", status: 301, want: "/repositories/"},
		{method: "POST", path: "/repos/acme/moved/issues/1/comments", status: 307, want: "/repositories/"},
		{method: "POST", path: "/repos/acme/absent/issues", status: 404, writes: "POST acme/absent"},
		{method: "DELETE", path: "/repos/acme/widgets/git/refs/heads%2Ffeature%2Fx", status: 204, writes: "DELETE acme/widgets"},
		{method: "PUT", path: "/repos/acme/widgets/pulls/8/merge", status: 200, want: `"merged":true`, writes: "PUT acme/widgets"},
		{method: "PUT", path: "/user/starred/stranger/widgets", status: 200, writes: "PUT stranger/widgets"},
		{method: "POST", path: "/orgs/elsewhere/hooks", body: "{}", status: 201, want: "node_id", writes: "POST elsewhere"},
	} {
		t.Run(tc.method+tc.path, func(t *testing.T) {
			c := start(t)
			resp, body := c.rest(tc.method, api+tc.path, tc.body)
			if resp.StatusCode != tc.status {
				t.Errorf("status %d, want %d", resp.StatusCode, tc.status)
			}
			if body != "" && !resp.Uncompressed {
				t.Error("the response was not gzipped")
			}
			contains(t, body, tc.want)
			c.wantWrites(tc.writes)
		})
	}
}

func TestReplyByCommentNumber(t *testing.T) {
	c := start(t)
	first := c.Threads("acme/widgets", 7)[0].Comments[0].Node
	c.rest("POST", fmt.Sprintf("%s/repositories/%d/pulls/7/comments/%d/replies", api, c.Repo("acme/widgets").DatabaseID, first.DatabaseID), `{"body":"Done."}`)
	if comments := c.Threads("acme/widgets", 7)[0].Comments; len(comments) != 2 || comments[1].Body != "Done." {
		t.Errorf("comments are %+v", comments)
	}
}

func TestAssetKeepsOnlyItsSize(t *testing.T) {
	const size = 3 << 20
	c := start(t)
	release := c.Repo("acme/widgets").List("releases")[0]
	c.rest("POST", fmt.Sprintf("https://uploads.github.com/repos/acme/widgets/releases/%d/assets?name=big", release.DatabaseID), strings.Repeat("x", size))
	if w := c.Writes()[0]; w.Size != size || w.Body != "" {
		t.Errorf("logged size %d and kept %d bytes", w.Size, len(w.Body))
	}
	req := c.request("GET", fmt.Sprintf("%s/repos/acme/widgets/releases/assets/%d", api, release.List("releaseAssets")[1].DatabaseID), nil)
	req.Header.Set("Accept", "application/octet-stream")
	resp, _ := c.send(req)
	c.token = ""
	if _, body := c.rest("GET", resp.Header.Get("Location"), ""); len(body) != size {
		t.Errorf("downloaded %d bytes", len(body))
	}
}

const commentsURL = api + "/repos/acme/widgets/issues/1/comments"

func TestFaults(t *testing.T) {
	for _, tc := range []struct {
		name     string
		fault    fakegithub.Fault
		statuses string
		writes   int
	}{
		{"instead", fakegithub.Fault{Status: 502}, "502 201 201", 2},
		{"after", fakegithub.Fault{Status: 502, After: true}, "502 201 201", 3},
		{"skip", fakegithub.Fault{Skip: 1, Location: api}, "201 301 201", 2},
		{"twice", fakegithub.Fault{Times: 2, RateLimit: fakegithub.Secondary}, "403 403 201", 1},
		{"always", fakegithub.Fault{Times: fakegithub.Always, Path: "/comments", GraphQLError: "FORBIDDEN"}, "200 200 200", 0},
		{"no match", fakegithub.Fault{Method: "PUT"}, "201 201 201", 3},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := start(t)
			c.Inject(tc.fault)
			var statuses []string
			for range 3 {
				resp, _ := c.rest("POST", commentsURL, "{}")
				statuses = append(statuses, resp.Status[:3])
			}
			if got := strings.Join(statuses, " "); got != tc.statuses || len(c.Writes()) != tc.writes {
				t.Errorf("got %s and %d writes, want %s and %d", got, len(c.Writes()), tc.statuses, tc.writes)
			}
		})
	}
}

func TestFaultsThatNeverAnswer(t *testing.T) {
	c := start(t)
	post := func(ctx context.Context) error {
		resp, err := c.Transport().RoundTrip(c.request(http.MethodPost, commentsURL, strings.NewReader("{}")).WithContext(ctx))
		if err == nil {
			check(t, resp.Body.Close())
		}
		return err
	}
	c.Inject(fakegithub.Fault{Drop: true, After: true})
	if post(t.Context()) == nil {
		t.Error("the connection was not dropped")
	}
	c.Inject(fakegithub.Fault{Hang: true})
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := post(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want a timeout", err)
	}
	c.wantWrites("POST acme/widgets")
}
