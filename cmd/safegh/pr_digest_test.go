package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/safegh/safegh/review"
)

// randomDigest has lists and texts of any length, and names as long as GitHub allows.
func randomDigest(random *rand.Rand) *review.Digest {
	text := func() string {
		pieces := []string{"a", "語", "😀", "é\n", "\x1b[31m", "<!-- x -->y", "\xff"}
		return strings.Repeat(pieces[random.IntN(len(pieces))], 1<<random.IntN(10))
	}
	some := func() int { return []int{0, 1, 7, 60}[random.IntN(4)] }
	login := strings.Repeat("l", 39)
	comment := func(i int) review.Comment {
		return review.Comment{Author: login, Body: text(), URL: fmt.Sprint(i, text()), IsStranger: i%3 == 0}
	}
	d := &review.Digest{
		PullRequest: &review.PullRequest{Repo: review.Repo{Host: "github.example.com", Owner: login, Repo: strings.Repeat("r", 100)}, Number: 1 << 30},
		Status:      review.Status{Title: text(), BaseRefName: text(), State: "OPEN"},
		Verdict:     review.Readiness{Summary: "cannot merge: " + strings.Repeat("a reason of some length; ", 45)},
	}
	for range min(some(), 15) {
		d.Verdict.Blockers = append(d.Verdict.Blockers, review.Blocker{What: "it is so", Action: "do", Command: strings.Repeat("c", 300)})
		d.Unread = append(d.Unread, review.Unread{What: "checks", Why: text()})
	}
	for i := range some() {
		d.Reviewers = append(d.Reviewers, review.Reviewer{Login: login, Verdict: "CHANGES_REQUESTED", Body: text()})
		d.Conversation.Comments = append(d.Conversation.Comments, comment(i))
	}
	for i := range some() {
		d.Checks = append(d.Checks, review.Check{Name: text(), State: review.Failed, URL: text(), Required: i%2 == 0})
		d.Threads = append(d.Threads, &review.Thread{Path: text(), Comments: []review.Comment{comment(i)}})
	}
	for range some() {
		d.Suppressed = append(d.Suppressed, review.Finding{Path: text(), Body: text()})
		d.Closes = append(d.Closes, review.Issue{Repository: "acme/widgets", Title: text()})
	}
	return d
}

func TestDigestFits(t *testing.T) {
	for seed := range uint64(60) {
		d := randomDigest(rand.New(rand.NewPCG(seed, 0)))
		atTerminal := seed%2 == 0
		text := digestText(screen{aligned: atTerminal, coloured: atTerminal}, d)
		first, _, _ := strings.Cut(text, "\n")
		if len(text) >= 8000 || !utf8.ValidString(text) || !strings.Contains(first, d.Verdict.Summary) {
			t.Errorf("seed %d gives %d bytes:\n%s", seed, len(text), text)
		}
	}
}
