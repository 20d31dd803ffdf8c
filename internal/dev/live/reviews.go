package main

import "fmt"

const threadFields = "reviewThreads(first:100){nodes{id isResolved isOutdated line originalLine viewerCanResolve " +
	"comments(first:100){nodes{body state}}}}"

// opening returns the jq that picks the thread which starts with this comment.
func opening(body string) string {
	return fmt.Sprintf(".reviewThreads.nodes[] | select(.comments.nodes[0].body == %q)", body)
}

func (d *day) review(pr conversation, body string) post {
	return d.post(d.path("pulls", pr.number, "reviews"), "-f", "event=COMMENT", "-f", "body="+body)
}

func (d *day) awaitMergeState(pr conversation) {
	d.awaitField(pr, "mergeStateStatus", `.mergeStateStatus != "UNKNOWN"`, "true")
}

var ofReviews = []assumption{
	{
		name:  "merge-state",
		claim: "A new pull request's merge state is worked out once it is asked for, and the digest can be read.",
		check: func(d *day) {
			d.awaitMergeState(d.pull())
			d.passes("pr", "digest", d.pull().number)
		},
	},
	{
		name:  "inline",
		claim: "A line of the diff takes a comment, and one outside the diff can be told beforehand.",
		check: func(d *day) {
			pr, body := d.pull(), "Is this line needed?"
			d.passes("pr", "inline", pr.number, "--path", pr.file, "--line", "2", "--body", body)
			d.awaitField(pr, threadFields, opening(body)+".line", "2")
			d.refused("not-in-diff", pr.file, "pr", "inline", pr.number, "--path", pr.file, "--line", "40", "--body", body)
		},
	},
	{
		name:  "reply",
		claim: "A reply and a resolve can be read back at once, so that a second run sends nothing.",
		check: func(d *day) {
			pr, body := d.pull(), "Why three lines?"
			d.thread(pr, "3", body)
			for range 2 {
				d.passes("pr", "reply", pr.number, "--match", body, "--body", "Two were too few.", "--resolve")
			}
			states := opening(body) + `| [.comments.nodes[].state] | join(" ")`
			expect("The state of each comment", d.field(pr, threadFields, states), "SUBMITTED SUBMITTED")
			expect("isResolved", d.field(pr, threadFields, opening(body)+".isResolved"), "true")
			d.passes("pr", "unresolve", pr.number, "--match", body)
			expect("isResolved", d.field(pr, threadFields, opening(body)+".isResolved"), "false")
		},
	},
	{
		name:  "unknown-commit",
		claim: "A commit is found by its short hash, and an invented one is not.",
		check: func(d *day) {
			pr, body := d.pull(), "Which commit has this?"
			d.thread(pr, "1", body)
			reply := []string{"pr", "reply", pr.number, "--match", body, "--body"}
			d.refused("unknown-commit", "0badc0de1234", append(reply, "It is in 0badc0de1234.")...)
			d.passes(append(reply, "It is in "+d.tipOf(pr.branch)[:12]+".")...)
		},
	},
	{
		name:  "author-association",
		claim: "Someone who can push is shown as an owner, a member or a collaborator.",
		check: func(d *day) {
			comment := d.comment(d.pull(), "Written by someone with a role.")
			role := d.node(comment.id, "...on IssueComment{authorAssociation}", ".authorAssociation")
			if role != "OWNER" && role != "MEMBER" && role != "COLLABORATOR" {
				stop(notHeld, "Your authorAssociation is %q.", role)
			}
		},
	},
	{
		name:  "timeline",
		claim: "The timeline and the threads come oldest first, and a push outdates a thread but keeps its line.",
		check: checkTimeline,
	},
	{
		name:  "pending-review",
		claim: "A draft review can be seen, and would swallow a reply.",
		check: checkPendingReview,
	},
}

func checkTimeline(d *day) {
	pr := d.newPull("timeline", d.defaultBranch)
	d.thread(pr, "3", "The earlier thread.")
	d.thread(pr, "2", "The later thread.")
	d.awaitField(pr, threadFields, `[.reviewThreads.nodes[].originalLine | tostring] | join(" ")`, "3 2")

	file := `...on Repository{object(expression:"` + pr.branch + ":" + pr.file + `"){oid}}`
	replace := append(fileFields(pr.branch, "four\n"), "-f", "sha="+d.node(d.repoID, file, ".object.oid"))
	d.write("PUT", d.path("contents", pr.file), replace...)
	d.awaitField(pr, "headRefOid", ".headRefOid", d.tipOf(pr.branch))
	d.awaitField(pr, threadFields, opening("The later thread.")+"| [.isOutdated, .line, .originalLine]", "[true,null,2]")

	d.review(pr, "Read after the push.")
	d.awaitField(pr, "timelineItems(last:3,itemTypes:[PULL_REQUEST_COMMIT,PULL_REQUEST_REVIEW]){nodes{__typename}}",
		`[.timelineItems.nodes[].__typename] | join(" ")`, "PullRequestReview PullRequestCommit PullRequestReview")
}

func checkPendingReview(d *day) {
	pr, body := d.newPull("draft", d.defaultBranch), "Is a draft in the way?"
	d.thread(pr, "1", body)
	reviews := d.path("pulls", pr.number, "reviews")
	d.later("delete your draft review of #"+pr.number, func() {
		for _, number := range d.list(reviews, `.[] | select(.state == "PENDING") | .id`) {
			d.write("DELETE", reviews+"/"+number)
		}
	})
	d.post(reviews, "-f", "body=Not submitted.")
	d.refused("pending-review", "#"+pr.number, "pr", "reply", pr.number, "--match", body, "--body", "It is.")

	const reply = `mutation($id:ID!){addPullRequestReviewThreadReply(` +
		`input:{pullRequestReviewThreadId:$id,body:"Nobody else sees this."}){comment{state}}}`
	thread := d.field(pr, threadFields, opening(body)+".id")
	state := d.write("POST", "graphql", "-f", "query="+reply, "-f", "id="+thread, "--jq", ".data[].comment.state")
	expect("The reply's state", state, "PENDING")
}
