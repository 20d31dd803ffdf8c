package main

import (
	"fmt"
	"regexp"

	"github.com/safegh/safegh/internal/agentenv"
)

var ofRules = []assumption{
	{
		name:  "wrong-login",
		claim: "GitHub says whose token it is.",
		check: func(d *day) {
			comment := []string{"issue", "comment", d.issue().number, "--body", "Sent under the right login."}
			d.setPolicy(d.allowRepo() + fmt.Sprintf("login = %q\n", d.tag))
			d.refused("wrong-login", "sent as "+d.login, comment...)
			d.setPolicy(d.allowRepo() + fmt.Sprintf("login = %q\n", d.login))
			d.passes(comment...)
		},
	},
	{
		name:  "duplicate",
		claim: "A new comment can be read back with the text that was sent.",
		check: func(d *day) {
			comment := []string{"issue", "comment", d.issue().number, "--body", "Said once.\n\nWith `code` and ü.\n"}
			link := d.passes(comment...)
			d.refused("duplicate", link, comment...)
		},
	},
	{
		name:  "stray-mention",
		claim: "GitHub says who has a part in a repository. Both texts are dry runs, and are never sent.",
		check: func(d *day) {
			if d.isPrivate {
				stop(outOfReach, "It needs a public repository, since any mention passes in a private one.")
			}
			comment := []string{"--dry-run", "issue", "comment", d.issue().number, "--body"}
			d.passes(append(comment, "@"+d.login+" has a part here.")...)
			d.refused("stray-mention", "with no part in", append(comment, "@octocat has no part here.")...)
		},
	},
	{
		name:  "private-text",
		claim: "A name that no repository has is reported as not found, and so passes in a public text.",
		check: func(d *day) {
			if d.isPrivate {
				stop(outOfReach, "It needs a public repository, since any name passes in a private one.")
			}
			d.passes("--dry-run", "issue", "comment", d.issue().number, "--body", "See "+d.repo.Owner+"/"+d.tag+"#1.")
		},
	},
	{
		name:  "closing-keyword",
		claim: "A closing keyword works although the sentence negates it, but not inside code.",
		check: func(d *day) {
			pr, issue, other := d.pull(), d.issue(), d.newIssue("in-code")
			body := fmt.Sprintf("This does not close #%s.\n\nNor does `closes #%s` count.", issue.number, other.number)
			d.refused("closing-keyword", d.named("shared"), "pr", "edit", pr.number, "--body", body)
			d.write("PATCH", d.path("pulls", pr.number), "-f", "body="+body)
			d.awaitField(pr, "closingIssuesReferences(first:10){nodes{number}}",
				"[.closingIssuesReferences.nodes[].number]", "["+issue.number+"]")
		},
	},
	{
		name:  "lost-text",
		claim: "The text that an edit would replace can be read first, by either API.",
		check: func(d *day) {
			d.refused("lost-text", "would empty", "issue", "edit", d.issue().number, "--body", "")
			path := d.path("issues/comments", d.comment(d.issue(), "Worth keeping.").number)
			d.passes("api", d.path("issues", d.issue().number, "comments"))
			d.refused("lost-text", "would empty", "api", "-X", "PATCH", path, "-f", "body=")
		},
	},
	{
		name:  "irreversible",
		claim: "A label lists the issues that have it.",
		check: func(d *day) {
			d.write("POST", d.path("issues", d.issue().number, "labels"), "-f", "labels[]="+d.label())
			fields := `...on Repository{label(name:"` + d.label() + `"){issues{totalCount}}}`
			d.await("the label's count of issues", "true", func() string {
				return d.node(d.repoID, fields, ".label.issues.totalCount > 0")
			})
			d.refused("irreversible", "would delete the label", "label", "delete", d.label(), "--yes")
		},
	},
	{
		name:  "broken-stack",
		claim: "Deleting a branch through the API closes the pull requests that are based on it.",
		check: func(d *day) {
			base := d.newBranch("stack-base")
			pr := d.newPull("stack-top", base)
			d.refused("broken-stack", "pull request #"+pr.number, "api", "-X", "DELETE", d.branchPath(base))
			d.write("DELETE", d.branchPath(base))
			d.awaitField(pr, "state", ".state", "CLOSED")
		},
	},
	{
		name:  "ruleset",
		claim: "A ruleset shows on its branch, and says that pushes and deletion are forbidden.",
		check: func(d *day) { d.expectProtected(d.underRuleset("ruleset")) },
	},
	{
		name:  "classic-protection",
		claim: "Classic protection shows even to a login that may bypass it, and blocks a merge with no approval.",
		check: func(d *day) {
			base := d.underClassicProtection("classic")
			d.expectProtected(base)
			pr := d.newPull("blocked", base)
			d.awaitField(pr, "mergeStateStatus", ".mergeStateStatus", "BLOCKED")
			d.refused("bypass-flag", "is blocked", "pr", "merge", pr.number, "--merge", "--admin")
		},
	},
	{
		name:  "held-merge",
		claim: "A failed status shows on its pull request, and the held merge works when it is sent later.",
		check: checkHeldMerge,
	},
	{
		name:  "changed-target",
		claim: "An edit shows at once, so that it stops a held write that would replace it.",
		check: func(d *day) {
			needsPerson()
			issue := d.newIssue("changed")
			id := heldAs(d.refused("lost-text", "would empty", "issue", "edit", issue.number, "--body", ""))
			d.write("PATCH", d.path("issues", issue.number), "-f", "body=Edited meanwhile.")
			if r := d.approve(id); !r.says("changed-target") {
				stop(notHeld, "%s", r)
			}
			expect("The text", d.field(issue, "body", ".body"), "Edited meanwhile.")
		},
	},
}

func checkHeldMerge(d *day) {
	needsPerson()
	d.needsSquashMerges()
	pr := d.newPull("held", d.newBranch("held-base"))
	d.write("POST", d.path("statuses", d.tipOf(pr.branch)), "-f", "state=failure", "-f", "context=scratch-check")
	d.awaitField(pr, "commits(last:1){nodes{commit{statusCheckRollup{state}}}}",
		".commits.nodes[0].commit.statusCheckRollup.state", "FAILURE")
	d.awaitMergeState(pr)
	id := heldAs(d.refused("failing-checks", "scratch-check", "pr", "merge", pr.number, "--squash"))
	expect("The state before the approval", d.field(pr, "state", ".state"), "OPEN")
	if r := d.approve(id); r.code != 0 {
		stop(notHeld, "%s", r)
	}
	d.awaitField(pr, "state", ".state", "MERGED")
}

func (d *day) needsSquashMerges() {
	if d.node(d.repoID, "...on Repository{squashMergeAllowed}", ".squashMergeAllowed") != "true" {
		stop(outOfReach, "It needs a repository that allows squash merges.")
	}
}

func needsPerson() {
	if agentenv.Current().Name != "" {
		stop(outOfReach, "It needs a terminal of your own, since an agent may not approve a held write.")
	}
}

var heldLine = regexp.MustCompile(`It is held as (?P<id>\w+)`)

func heldAs(refusal result) string {
	match := heldLine.FindStringSubmatch(refusal.stderr)
	if match == nil {
		stop(notHeld, "The write was not held. %s", refusal)
	}
	return match[heldLine.SubexpIndex("id")]
}

func (d *day) approve(id string) result {
	d.sleep(d.pace)
	return d.start(answeringYes, d.safegh, "inbox", "approve", id)
}
