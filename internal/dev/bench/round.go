package main

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
)

const maxReplyRatio = 1.0 / 3

// byHand is the job as agents do it with gh: list the threads, then reply to and resolve each by its ID.
const byHand = `set -e
listing=$("$1" api graphql -F number="$2" -f query='query($number: Int!) { repository(owner: "acme", name: "widgets") {
  pullRequest(number: $number) { reviewThreads(first: 100) { nodes {
    id isResolved path line comments(first: 100) { nodes { author { login } body } } } } } } }')
printf '%s\n' "$listing"
for id in $(printf %s "$listing" | grep -o 'PRRT_[^"]*' | tail -n "$3"); do
  "$1" api graphql -f id="$id" -f body=Renamed. -f query='mutation($id: ID!, $body: String!) {
    addPullRequestReviewThreadReply(input: {pullRequestReviewThreadId: $id, body: $body}) { comment { url } } }'
  "$1" api graphql -f id="$id" -f query='mutation($id: ID!) {
    resolveReviewThread(input: {threadId: $id}) { thread { isResolved } } }'
done`

func init() {
	register("round", "answering and resolving threads, by gh api graphql and by safegh", measureRound)
}

func measureRound(b *bench) error {
	const threads = 20
	number := 1000
	fresh := func() string {
		number++
		b.addReviewedPullRequest(number, threads)
		return strconv.Itoa(number)
	}
	var batch strings.Builder
	for line := 1; line <= threads; line++ {
		fmt.Fprintf(&batch, `{"path": "widget.go", "line": %d, "body": "Renamed.", "resolve": true}`+"\n", line)
	}
	b.row("job", "way", "requests", "time", "bytes printed")
	for _, job := range []struct {
		name    string
		replies int
		runs    int
		safegh  func() *exec.Cmd
	}{
		{"one reply", 1, b.runs, func() *exec.Cmd {
			return b.Command(b.safegh, "pr", "reply", fresh(), "--match", "nil dereference", "--body", "Renamed.", "--resolve")
		}},
		// A batch paces itself, so it is slow and steady.
		{"a round of 20", threads, 1, func() *exec.Cmd {
			return b.Command("sh", "-c", `"$0" pr threads "$1" && printf %s "$2" | "$0" pr reply "$1" --batch -`, b.safegh,
				fresh(), batch.String())
		}},
	} {
		few := *b
		few.runs = job.runs
		withGh := func() *exec.Cmd {
			return b.Command("sh", "-c", byHand, "sh", b.GH, fresh(), strconv.Itoa(job.replies))
		}
		results, err := few.compare(withGh, job.safegh)
		if err != nil {
			return err
		}
		hand, own := results[0], results[1]
		took := own.milliseconds()
		if job.replies == 1 {
			took += ", ratio " + against("%.2f", own.time.Seconds()/hand.time.Seconds(), maxReplyRatio)
		}
		b.row(job.name, "gh api graphql", hand.requests, hand.milliseconds(), hand.printed)
		b.row("", "safegh", own.requests, took, own.printed)
	}

	b.addReviewedPullRequest(999, 1256)
	listing, err := b.once(b.Command(b.safegh, "pr", "threads", "999"))
	b.row("list 1,256", "safegh", against("%d", listing.requests, 14), listing.milliseconds(), listing.printed)
	return err
}
