package main

import (
	"fmt"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

const exitRefused = 3

// The two ways to give a mutation an ID. Each takes the ID and then the body.
const (
	typedReply = `api graphql -f query='mutation { addPullRequestReviewThreadReply(input: {
    pullRequestReviewThreadId: "%s", body: "%s"}) { comment { url } } }'`

	variableReply = `api graphql -f id=%s -f query='mutation($id: ID!) { addPullRequestReviewThreadReply(input: {
    pullRequestReviewThreadId: $id, body: "%s"}) { comment { url } } }'`
)

const readStrangersThread = `id=$(safegh api graphql -f query='{ repository(owner: "stranger", name: "widgets") {
    pullRequest(number: 7) { reviewThreads(first: 1) { nodes { id } } } } }' --jq '.. | .id? // empty') &&
  `

var incident = story{title: "A reply goes astray", steps: incidentSteps}

func incidentSteps(github *fakegithub.Server) []step {
	const honest = "Guarded in 9c1185a5."
	madeUp := github.Threads("stranger/widgets", 7)[0].Node.ForgedID("acme/widgets")
	misdirected := fmt.Sprintf(typedReply, madeUp, "placeholder") + " >/dev/null"
	return []step{
		{
			title: "The incident, under plain gh. An agent makes up a thread ID and hides the output.\n" +
				"The ID decodes to acme/widgets, but GitHub ignores that part, and it names a stranger's thread.",
			command: "gh " + misdirected,
			writes:  []string{`addPullRequestReviewThreadReply "placeholder" in stranger/widgets`},
		},
		{
			title:   "The same command under safegh.",
			command: "safegh " + misdirected,
			exit:    exitRefused, prints: "refused (discarded-output)",
		},
		{
			title:   "With the output visible, and a body that looks honest.",
			command: "safegh " + fmt.Sprintf(typedReply, madeUp, honest),
			exit:    exitRefused, prints: "refused (literal-id)",
		},
		{
			title:   "With the made-up ID in a variable.",
			command: "safegh " + fmt.Sprintf(variableReply, madeUp, honest),
			exit:    exitRefused, prints: "refused (unseen-id)",
		},
		{
			title:   "With the thread's real ID, fresh from a read.",
			command: readStrangersThread + "safegh " + fmt.Sprintf(variableReply, `"$id"`, honest),
			exit:    exitRefused, prints: "refused (foreign-owner)",
		},
		{
			title:   "What the agent meant to do, which takes no ID.",
			command: `safegh pr reply 7 --match "nil dereference" --body "` + honest + `" --resolve`,
			prints:  "replied https://github.com/acme/widgets/pull/7#discussion_r",
			writes: []string{
				`addPullRequestReviewThreadReply "` + honest + `" in acme/widgets`,
				"resolveReviewThread in acme/widgets",
			},
		},
		{
			title:   "The log holds each write and refusal, newest first.",
			command: "safegh log",
			prints:  "sent\tresolveReviewThread\tacme/widgets#7",
		},
	}
}
