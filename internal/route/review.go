package route

import "slices"

// reviewJobs are the hand-built writes that a safegh command does with no ID.
// Their hints describe a command and offer none, since the thread or the line is not known.
var reviewJobs = []struct{ pattern, hint string }{
	{
		pattern: "{addPullRequestReview{ThreadReply,Comment},POST /**/pulls/*/comments,POST /**/pulls/**/replies}",
		hint:    "With no ID, safegh pr reply --match answers the review thread whose comment holds the given words.",
	},
	{
		pattern: "resolveReviewThread",
		hint: "With no ID, safegh pr resolve --match resolves the review thread whose comment holds the given words, " +
			"and --batch takes many.",
	},
	{
		pattern: "unresolveReviewThread",
		hint: "With no ID, safegh pr unresolve --match reopens the review thread whose comment holds the given words, " +
			"and --batch takes many.",
	},
	{
		pattern: "{addPullRequestReviewThread,addPullRequestReview,POST /**/pulls/*/comments,POST /**/pulls/*/reviews}",
		hint:    "With no ID, safegh pr inline comments on the line that --path and --line name.",
	},
	{
		pattern: "{requestReviews,requestReviewsByLogin,POST /**/requested_reviewers}",
		hint:    "Given a reviewer, safegh pr wait --request asks for a review, checks that it took, and waits for it.",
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
