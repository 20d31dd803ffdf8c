package route

import "slices"

// reviewJobs are the hand-built writes that a safegh command does with no ID.
var reviewJobs = []struct{ pattern, hint string }{
	{
		pattern: "{addPullRequestReview{ThreadReply,Comment},POST /**/pulls/*/comments,POST /**/pulls/**/replies}",
		hint: "A review thread is answered without any ID: " +
			`safegh pr reply --match "words from the comment" --body "the reply" [--resolve]`,
	},
	{
		pattern: "resolveReviewThread",
		hint:    `A review thread is resolved without any ID: safegh pr resolve --match "words from the comment"`,
	},
	{
		pattern: "unresolveReviewThread",
		hint:    `A review thread is reopened without any ID: safegh pr unresolve --match "words from the comment"`,
	},
	{
		pattern: "{addPullRequestReviewThread,addPullRequestReview,POST /**/pulls/*/comments,POST /**/pulls/*/reviews}",
		hint:    `Lines are commented on without any ID: safegh pr inline --path FILE --line N --body "the comment"`,
	},
	{
		pattern: "{requestReviews,requestReviewsByLogin,POST /**/requested_reviewers}",
		hint:    "This asks for a review, checks that it took, and waits for it: safegh pr wait --request REVIEWER",
	},
}

// ReviewHints names the safegh commands that do the job of hand-built writes,
// each of which is a mutation's name or a method and path such as "POST /repos/a/b/issues".
func ReviewHints(writes ...string) []string {
	var hints []string
	for _, job := range reviewJobs {
		if slices.ContainsFunc(writes, func(write string) bool { return Match(job.pattern, write) }) {
			hints = append(hints, job.hint)
		}
	}
	return hints
}
