package main

import (
	"slices"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

const (
	claude = "CLAUDE_CODE_SESSION_ID=3f2b8c1e"
	codex  = "CODEX_THREAD_ID=9d04a7c5"
)

var overnight = story{
	title: "A night, and the morning after",
	steps: func(*fakegithub.Server) []step { return slices.Concat(night, morning) },
}

var night = []step{
	{
		title:   "While you sleep, Claude Code answers a review.",
		session: claude,
		command: `safegh pr reply 7 --match "nil dereference" --body "Guarded in 9c1185a5." --resolve`,
		prints:  "resolved",
		writes: []string{
			`addPullRequestReviewThreadReply "Guarded in 9c1185a5." in acme/widgets`,
			"resolveReviewThread in acme/widgets",
		},
	},
	{
		title:   "It wants to tell another project of the bug. That takes your yes, so the write is held.",
		session: claude,
		command: `safegh issue comment 1 -R stranger/widgets --body "It also fails on arm64."`,
		exit:    exitRefused, prints: "It is held as",
	},
	{
		title:   "Codex renames the wrong issue. It is in your own repository, so no rule objects.",
		session: codex,
		command: `safegh issue edit 1 --title "Cache the loaded widgets"`,
		prints:  "https://github.com/acme/widgets/issues/1",
		writes:  []string{"updateIssue in acme/widgets"},
	},
	{
		title:   "Then it closes that issue.",
		session: codex,
		command: "safegh issue close 1",
		prints:  "Closed issue acme/widgets#1",
		writes:  []string{"closeIssue in acme/widgets"},
	},
}

// morning is what the README's picture shows.
var morning = []step{
	{
		title:      "In the morning, see what each agent wrote.",
		command:    "safegh log --summary --since 8h",
		atTerminal: true,
		prints:     "Waiting in safegh inbox: 1 write",
	},
	{
		title:      "A comment for somebody else's repository was held. Read it, and send it.",
		command:    "safegh inbox",
		atTerminal: true, question: "[q]uit: ", answer: "y",
		prints: "https://github.com/stranger/widgets/issues/1#issuecomment-",
		writes: []string{`addComment "It also fails on arm64." in stranger/widgets`},
	},
	{
		title:      "Codex renamed and closed the wrong issue. Take that back.",
		command:    "safegh undo --session 9d04a7c5",
		atTerminal: true, question: "[y/N] ", answer: "y",
		prints: `done: acme/widgets#1: set the title back to "Crash on an empty name"`,
		writes: []string{"reopenIssue in acme/widgets", "updateIssue in acme/widgets"},
	},
}
