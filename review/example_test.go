package review_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/safegh/safegh/review"
)

// oneThread stands in for GitHub, where a pull request has one open thread.
type oneThread struct{}

func (oneThread) RoundTrip(req *http.Request) (*http.Response, error) {
	query, err := io.ReadAll(req.Body)
	answer := `{"data": {"repository": {"pullRequest": {"reviewThreads": {"nodes": [{
		"id": "PRRT_1", "path": "widget.go", "line": 42,
		"comments": {"nodes": [{"body": "Possible nil dereference."}]}
	}]}}}}}`
	if strings.Contains(string(query), "mutation") {
		answer = `{"data": {"addPullRequestReviewThreadReply": {
			"comment": {"url": "https://github.com/acme/widgets/pull/7#discussion_r2"}
		}}}`
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(answer))}, err
}

func Example() {
	// A real program gives a client that logs in, and may leave StateDir empty.
	state, err := os.MkdirTemp("", "review")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(state)
	client := review.New(review.Options{HTTP: &http.Client{Transport: oneThread{}}, StateDir: state})

	ctx := context.Background()
	widgets := review.Repo{Host: "github.com", Owner: "acme", Repo: "widgets"}
	pr, err := client.Load(ctx, review.Ref{Repo: widgets, Number: 7})
	if err != nil {
		panic(err)
	}
	reply := review.Reply{Selector: review.Selector{Match: "nil dereference"}, Body: "Guarded."}
	result, err := client.Reply(ctx, pr, reply)
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Thread.Place(), result.URL)

	reply.Match = "data race"
	_, err = client.Reply(ctx, pr, reply)
	if refusal, ok := errors.AsType[*review.Decision](err); ok {
		fmt.Println("refused:", refusal.Rule)
	}
	// Output:
	// widget.go:42 https://github.com/acme/widgets/pull/7#discussion_r2
	// refused: no-match
}
