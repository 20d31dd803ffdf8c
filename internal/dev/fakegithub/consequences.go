package fakegithub

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// This file holds what GitHub does by itself after a write.

// PlayConsequences has later writes to repo set off what they do on GitHub: a commit reaches its pull request's
// diff and timeline, a closing keyword links its issue, a deleted base closes a pull request, and statuses and
// protection that are sent take effect. Without it a test arranges such facts itself, and they stay as it set them.
func (s *Server) PlayConsequences(repo string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mustRepo(repo).fields[playsConsequences] = true
}

const playsConsequences = "playsConsequences"

var consequenceRoutes = []route{
	on("PUT", "/contents/**", (*restCall).writeFile),
	on("POST", "/statuses/*", (*restCall).createStatus),
	on("POST", "/rulesets", (*restCall).createRuleset),
	on("DELETE", "/rulesets/#", about(firstOwned("RepositoryRuleset"), (*restCall).deleteRuleset)),
	on("PUT", "/branches/**/protection", about(namedBranch, (*restCall).setProtection)),
	on("DELETE", "/branches/**/protection", about(namedBranch, (*restCall).deleteProtection)),
	on("DELETE", "/pulls/#/reviews/#", func(r *restCall) response {
		return discard(r.owned("PullRequestReview"), "pullRequest", "reviews")
	}),
}

func namedBranch(r *restCall) *Node { return r.repo.ref(r.param[0]) }

// writeFile notes the file on its commit, as one that is new in every line.
func (r *restCall) writeFile() response {
	answer := r.changeFile()
	content, _ := base64.StdEncoding.DecodeString(text(r.input["content"]))
	patch := fmt.Sprintf("@@ -0,0 +1,%d @@\n", strings.Count(string(content), "\n"))
	for line := range strings.Lines(string(content)) {
		patch += "+" + line
	}
	r.repo.ref(text(r.input["branch"])).link("target").update(fields{"wrote": r.param[0], "wrotePatch": patch})
	return answer
}

func (r *restCall) createStatus() response {
	commit := r.repo.object(r.param[0])
	if commit == nil {
		return notFound
	}
	if commit.link("statusCheckRollup") == nil {
		commit.fields["statusCheckRollup"] = r.create("StatusCheckRollup", commit, nil)
	}
	status := fields{"context": r.input["context"], "state": strings.ToUpper(text(r.input["state"]))}
	return r.created(commit.link("statusCheckRollup").add("contexts", r.create("StatusContext", commit, status)))
}

// createRuleset takes the first name in the conditions as that of one branch.
func (r *restCall) createRuleset() response {
	conditions, _ := r.input["conditions"].(fields)
	names, _ := conditions["ref_name"].(fields)
	included := items(names["include"])
	if len(included) == 0 || r.repo.ref(text(included[0])) == nil {
		return failure(http.StatusUnprocessableEntity, "Validation Failed")
	}
	var ruleTypes []string
	for _, item := range items(r.input["rules"]) {
		rule, _ := item.(fields)
		ruleTypes = append(ruleTypes, strings.ToUpper(text(rule["type"])))
	}
	r.protectByRuleset(r.repo.ref(text(included[0])), ruleTypes...)
	rulesets := r.repo.list("rulesets")
	made := rulesets[len(rulesets)-1]
	made.adopt(r.input, "name")
	return r.created(made)
}

func (r *restCall) deleteRuleset(ruleset *Node) response {
	r.repo.remove("rulesets", ruleset)
	for _, ref := range r.repo.list("refs") {
		ref.remove("rules", ruleset.list("rules")...)
	}
	return noContent
}

func (r *restCall) setProtection(ref *Node) response {
	reviews, required := r.input["required_pull_request_reviews"].(fields)
	r.protectClassically(ref, Classic{
		PullRequest: required,
		Approvals:   integer(reviews["required_approving_review_count"]),
		Bypass:      r.input["enforce_admins"] != true,
	})
	return r.showProtection()
}

func (r *restCall) deleteProtection(ref *Node) response {
	r.repo.remove("branchProtectionRules", ref.link("branchProtectionRule"))
	ref.update(fields{"branchProtectionRule": nil, "refUpdateRule": nil})
	return noContent
}

// settle brings a repository's open pull requests up to date with its last write.
func (s *Server) settle(repo *Node) {
	if !repo.flag(playsConsequences) {
		return
	}
	for _, pr := range repo.list("pullRequests") {
		base := repo.ref(pr.text("baseRefName"))
		if base == nil {
			setState(pr, "CLOSED", "")
		}
		if pr.text("state") != "OPEN" {
			continue
		}
		s.followHead(pr)
		for _, review := range pr.list("reviews") {
			if review.text("state") != "PENDING" {
				pr.include("timelineItems", review)
			}
		}
		if integer(base.link("branchProtectionRule").get("requiredApprovingReviewCount")) > 0 {
			pr.fields["mergeStateStatus"] = "BLOCKED"
		}
		if base == repo.link("defaultBranchRef") {
			pr.fields["closingIssuesReferences"] = closedBy(pr)
		}
	}
}

// followHead shows a file that the head commit wrote, and outdates the threads on it.
func (s *Server) followHead(pr *Node) {
	commit := head(pr)
	name := commit.text("wrote")
	if name == "" || pr.link("followed") == commit {
		return
	}
	if commit.text("oid") != pr.text("headRefOid") {
		pr.add("commits", s.create("PullRequestCommit", pr, fields{"commit": commit, "pullRequest": pr}))
	}
	pr.update(fields{"followed": commit, "headRefOid": commit.text("oid")})
	pr.include("timelineItems", pr.list("commits")...)
	pr.remove("files", pr.find("files", "path", name))
	s.changedFile(pr, name, "ADDED", commit.text("wrotePatch"))
	for _, thread := range pr.list("reviewThreads") {
		if thread.text("path") == name {
			thread.update(fields{"isOutdated": true, "line": nil})
		}
	}
}

var (
	codeSpan       = regexp.MustCompile("`[^`]*`")
	closingKeyword = regexp.MustCompile(`(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?) #(?P<number>\d+)`)
)

func closedBy(pr *Node) []*Node {
	issues := []*Node{}
	for _, match := range closingKeyword.FindAllStringSubmatch(codeSpan.ReplaceAllString(pr.text("body"), ""), -1) {
		issue := pr.repo.find("issues", "number", match[closingKeyword.SubexpIndex("number")])
		if issue != nil && !slices.Contains(issues, issue) {
			issues = append(issues, issue)
		}
	}
	return issues
}
