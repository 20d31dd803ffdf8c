package main

import (
	"fmt"
	"path"
)

const stateAndReason = `.state + " " + .stateReason`

func (d *day) undo() { d.passes("undo", "--yes") }

var ofUndo = []assumption{
	{
		name:  "undo-edit",
		claim: "A title and a text read back as they were sent, so that undo sees no later change.",
		check: func(d *day) {
			issue := d.newIssue("edited")
			d.passes("issue", "edit", issue.number, "--title", d.named("renamed"), "--body", "Two lines,\r\nand a space. \n")
			expect("The title", d.field(issue, "title", ".title"), d.named("renamed"))
			d.undo()
			expect("The title", d.field(issue, "title", ".title"), d.named("edited"))
			expect("The text", d.field(issue, "body", ".body"), description)
		},
	},
	{
		name:  "undo-label",
		claim: "A label that REST added can be taken off through GraphQL.",
		check: func(d *day) {
			pr, labels := d.pull(), "labels(first:100){nodes{name}}"
			hasLabel := `any(.labels.nodes[]; .name == "` + d.label() + `")`
			d.passes("api", d.path("issues", pr.number, "labels"), "-f", "labels[]="+d.label())
			d.awaitField(pr, labels, hasLabel, "true")
			d.undo()
			d.awaitField(pr, labels, hasLabel, "false")
		},
	},
	{
		name:  "undo-comment",
		claim: "The answer to a new comment names it, so that undo can delete it.",
		check: func(d *day) {
			issue, comments := d.issue(), "comments(last:100){nodes{body}}"
			hasComment := `any(.comments.nodes[]; .body == "Said in haste.")`
			d.passes("issue", "comment", issue.number, "--body", "Said in haste.")
			d.awaitField(issue, comments, hasComment, "true")
			d.undo()
			d.awaitField(issue, comments, hasComment, "false")
		},
	},
	{
		name:  "undo-reason",
		claim: "Closing an issue that is closed already changes its reason, by either API.",
		check: func(d *day) {
			issue := d.newIssue("closed")
			d.write("PATCH", d.path("issues", issue.number), "-f", "state=closed", "-f", "state_reason=not_planned")
			d.passes("api", "-X", "PATCH", d.path("issues", issue.number), "-f", "state=closed", "-f", "state_reason=completed")
			d.awaitField(issue, "state stateReason", stateAndReason, "CLOSED COMPLETED")
			d.undo()
			d.awaitField(issue, "state stateReason", stateAndReason, "CLOSED NOT_PLANNED")
		},
	},
	{
		name:  "undo-pull-request",
		claim: "gh's request for a new pull request passes the gate, and undo can close what it opened.",
		check: func(d *day) {
			branch := d.newBranch("opened")
			d.passes(append([]string{"api", "-X", "PUT", d.path("contents", branch+".txt")}, fileFields(branch, "one\n")...)...)
			link := d.passes("pr", "create", "--repo", d.fullRepo(), "--head", branch, "--base", d.defaultBranch,
				"--title", branch, "--body", description)
			d.undo()
			expect("Its state", d.get(d.path("pulls", path.Base(link)), ".state"), "closed")
		},
	},
	{
		name:  "undo-own-replies",
		claim: "A reply is wrapped in a review with no text, and undo knows its own posts by either of their IDs.",
		check: checkUndoOwnReplies,
	},
	{
		name:  "undo-merge",
		claim: "A revert is a pull request from a branch named revert-NUMBER-…, and refers to the one that it reverts.",
		check: checkUndoMerge,
	},
	{
		name:  "undo-branch",
		claim: "updateRefs brings a deleted branch back, and refuses when beforeOid is out of date.",
		check: func(d *day) {
			branch := d.newBranch("deleted")
			d.passes("api", "-X", "DELETE", d.branchPath(branch))
			d.await("the branch's commit", "", func() string { return d.tipOf(branch) })
			d.undo()
			d.await("the branch's commit", d.tip, func() string { return d.tipOf(branch) })

			d.write("PUT", d.path("contents", branch+".txt"), fileFields(branch, "one\n")...)
			const rewind = `mutation($id:ID!,$name:GitRefname!,$old:GitObjectID!){updateRefs(input:{repositoryId:$id,` +
				`refUpdates:[{name:$name,beforeOid:$old,afterOid:$old,force:true}]}){clientMutationId}}`
			r := d.send("POST", "graphql", "-f", "query="+rewind,
				"-f", "id="+d.repoID, "-f", "name=refs/heads/"+branch, "-f", "old="+d.tip)
			if r.code == 0 {
				stop(notHeld, "An update with an outdated beforeOid was accepted.")
			}
			if !r.says(`"errors"`) {
				stop(cutShort, "A step failed. %s", r)
			}
		},
	},
}

func checkUndoOwnReplies(d *day) {
	pr, body := conversation{typeName: "PullRequest", branch: d.newBranch("replied"), file: d.named("replied.txt")}, "Why?"
	d.write("PUT", d.path("contents", pr.file), fileFields(pr.branch, "one\n")...)
	unpack(d.passes("api", d.path("pulls"), "-f", "head="+pr.branch, "-f", "base="+d.defaultBranch,
		"-f", "title="+pr.branch, "-f", "body="+description, "--jq", ".number, .node_id"), &pr.number, &pr.id)
	d.passes("pr", "comment", pr.number, "--body", "Ready to be read.")
	d.passes(append([]string{"api", d.path("pulls", pr.number, "comments")}, d.lineComment(pr, "1", body)...)...)
	d.awaitField(pr, threadFields, opening(body)+".line", "1")
	d.passes("pr", "reply", pr.number, "--match", body, "--body", "To try a reply.")
	d.awaitField(pr, "reviews(last:9){nodes{state body}}", `[.reviews.nodes[] | .state + .body] | join(" ")`,
		"COMMENTED COMMENTED")

	d.passes("undo", "--since", "1h", "--yes")
	d.awaitField(pr, "state", ".state", "CLOSED")
}

// checkUndoMerge looks in both places where undo would, to see whether a merge has been reverted already.
func checkUndoMerge(d *day) {
	d.needsSquashMerges()
	pr := d.newPull("merged", d.newBranch("merged-base"))
	d.awaitMergeState(pr)
	d.passes("pr", "merge", pr.number, "--squash")
	d.awaitField(pr, "state", ".state", "MERGED")
	d.undo()

	isRevert := fmt.Sprintf(`(.headRefName // "" | startswith("revert-%s-"))`, pr.number)
	d.awaitField(pr, "repository{pullRequests(last:10){nodes{headRefName}}}",
		"any(.repository.pullRequests.nodes[]; "+isRevert+")", "true")
	const references = "timelineItems(last:10,itemTypes:[CROSS_REFERENCED_EVENT]){nodes{" +
		"...on CrossReferencedEvent{source{...on PullRequest{headRefName}}}}}"
	d.awaitField(pr, references, "any(.timelineItems.nodes[].source; "+isRevert+")", "true")
}
