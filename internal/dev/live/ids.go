package main

import (
	"slices"
	"strings"
)

var ofIDs = []assumption{
	{
		name:  "checkout-owner",
		claim: "viewerPermission shows that a checkout is yours, so a write from it needs no policy.",
		check: func(d *day) {
			issue := d.issue()
			d.setPolicy("")
			succeeded(d.start(piped, "git", "init", "--quiet"))
			succeeded(d.start(piped, "git", "remote", "add", "origin", "https://"+d.fullRepo()+".git"))
			d.passes("--dry-run", "issue", "comment", issue.number, "--body", "Written from a checkout.")
		},
	},
	{
		name:  "node-owner",
		claim: "Looking up a node's ID gives the repository that holds it.",
		check: func(d *day) {
			issue := d.issue()
			d.setPolicy("")
			named := d.repo.FullName() + " is not allowed"
			d.refused("no-checkout", named, "issue", "comment", issue.number, "--body", "Not allowed.")
		},
	},
	{
		name:  "letter-case",
		claim: "The names of owners and repositories are the same in any letter case.",
		check: func(d *day) {
			expect("The repository's ID", d.get("repos/"+strings.ToUpper(d.repo.FullName()), ".node_id"), d.repoID)
		},
	},
	{
		name:  "repository-number",
		claim: "A write to /repositories/NUMBER lands in that repository, and the gate can tell which it is.",
		check: func(d *day) {
			path := "repositories/" + d.repoNumber + "/issues/" + d.issue().number + "/comments"
			id := d.passes("api", path, "-f", "body=Sent by number.", "--jq", ".node_id")
			expect("The comment's repository", d.node(id, "...on IssueComment{repository{id}}", ".repository.id"), d.repoID)
		},
	},
	{
		name:  "unknown-id",
		claim: "nodes(ids:) keeps their order, and gives null and NOT_FOUND at the index of an unknown one.",
		check: func(d *day) {
			answer := d.nodes("no-such-node", d.repoID)
			expect("The first node", string(answer.Data.Nodes[0]), "null")
			expect("The second node", string(answer.Data.Nodes[1]), `{"id":"`+d.repoID+`"}`)
			expect("The error", answer.errors(), "NOT_FOUND [nodes 0]")
		},
	},
	{
		name:  "hundred-ids",
		claim: "nodes(ids:) takes 100 IDs at once.",
		check: func(d *day) {
			expect("The error", d.nodes(slices.Repeat([]string{d.repoID}, 100)...).errors(), "")
		},
	},
	{
		name:  "legacy-repository",
		claim: "A legacy ID that is made from a repository's number finds it.",
		check: func(d *day) { d.findsByLegacyID("Repository", post{number: d.repoNumber, id: d.repoID}) },
	},
	{
		name:  "legacy-issue",
		claim: "A legacy ID finds a new issue, and a new reaction.",
		check: func(d *day) {
			path := d.path("issues", d.issue().number)
			d.findsByLegacyID("Issue", post{number: d.get(path, ".id"), id: d.issue().id})
			d.findsByLegacyID("Reaction", d.post(path+"/reactions", "-f", "content=eyes"))
		},
	},
	{
		name:  "legacy-comment",
		claim: "A legacy ID finds a new comment.",
		check: func(d *day) { d.findsByLegacyID("IssueComment", d.comment(d.issue(), "Found by its number.")) },
	},
	{
		name:  "legacy-review",
		claim: "A legacy ID finds a new review, and a new review comment.",
		check: func(d *day) {
			d.findsByLegacyID("PullRequestReview", d.review(d.pull(), "Found by its number."))
			d.findsByLegacyID("PullRequestReviewComment", d.thread(d.pull(), "1", "Found by its number too."))
		},
	},
	{
		name:  "unseen-id",
		claim: "A comment's number comes back in an ID field, so that reading it lets an edit pass.",
		check: func(d *day) {
			comment := d.comment(d.issue(), "The first wording.")
			path := d.path("issues/comments", comment.number)
			edit := []string{"api", "-X", "PATCH", path, "-f", "body=The second wording."}
			d.refused("unseen-id", comment.number, edit...)
			d.passes("api", d.path("issues", d.issue().number, "comments"))
			d.passes(edit...)
			expect("The comment", d.get(path, ".body"), "The second wording.")
		},
	},
}
