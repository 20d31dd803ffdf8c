package main

import (
	"fmt"
	"os/exec"
	"strconv"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

func init() { register("reply", "safegh pr reply --resolve", measureReply) }

func measureReply(b *bench) error {
	b.row("threads", "commit named", "time", "requests")
	number := 100
	for _, threads := range []int{4, 100, 250} {
		for _, namesCommit := range []bool{false, true} {
			body, named := "Guarded.", "no"
			maxRequests := 4 + (threads-1)/100
			if namesCommit {
				body, named = "Guarded in "+fakegithub.HeadCommit[:8]+".", "yes"
				maxRequests++
			}
			results, err := b.compare(func() *exec.Cmd {
				// A second run on one thread would find its work done.
				number++
				b.addReviewedPullRequest(number, threads)
				return b.Command(b.safegh, "pr", "reply", strconv.Itoa(number), "--match", "nil dereference", "--body", body,
					"--resolve")
			})
			if err != nil {
				return err
			}
			b.row(threads, named, results[0].milliseconds(), against("%d", results[0].requests, maxRequests))
		}
	}
	return nil
}

// addReviewedPullRequest puts the thread about a nil dereference last, on the final page.
func (b *bench) addReviewedPullRequest(number, threads int) {
	b.GitHub.AddPullRequest("acme/widgets", number, "feature/x")
	for line := 1; line <= threads; line++ {
		text := fmt.Sprintf("Line %d could use a clearer name, since `w` says little about what it holds.", line)
		if line == threads {
			text = "Possible nil dereference: `w` is nil when the name is not cached."
		}
		b.GitHub.AddThread("acme/widgets", number, fakegithub.Thread{
			Path: "widget.go", Line: line, Comments: []fakegithub.Comment{{Author: "hubot", Body: text}},
		})
	}
}
