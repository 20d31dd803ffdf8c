package fakegithub

// This file holds the rules on branches. Like permissions, they are reported but not enforced.

// Classic describes a branch's classic protection. The zero value forbids only force pushes and deletion.
type Classic struct {
	PullRequest bool     // changes must come through one
	Approvals   int      // how many that pull request needs
	Checks      []string // the status checks that must pass first
	Locked      bool     // the branch is read-only
	Restricted  bool     // only some logins may push

	AllowsForcePushes, AllowsDeletions bool

	// Bypass puts every token on the bypass list. As on GitHub, refUpdateRule then leaves out
	// what is not enforced on the viewer. Only branchProtectionRule has it, and an App may not read that.
	Bypass bool
}

// ProtectClassically gives a branch classic protection, in place of any that it had.
// The branch is made if it is missing.
func (s *Server) ProtectClassically(repo, branch string, rule Classic) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.protectClassically(s.ensureBranch(s.mustRepo(repo), branch), rule)
}

// ProtectByRuleset puts a branch under a ruleset with rules of these types, such
// as "PULL_REQUEST", "NON_FAST_FORWARD" or "DELETION". The branch is made if it is missing.
func (s *Server) ProtectByRuleset(repo, branch string, ruleTypes ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.protectByRuleset(s.ensureBranch(s.mustRepo(repo), branch), ruleTypes...)
}

func (s *Server) protectByRuleset(ref *Node, ruleTypes ...string) {
	ruleset := ref.repo.add("rulesets", s.create("RepositoryRuleset", ref, fields{
		"name": "Protect " + ref.text("name"), "enforcement": "ACTIVE", "target": "BRANCH", "source": ref.repo,
	}))
	for _, ruleType := range ruleTypes {
		rule := s.create("RepositoryRule", ref, fields{"type": ruleType, "repositoryRuleset": ruleset})
		ref.add("rules", ruleset.add("rules", rule))
	}
}

func (s *Server) protectClassically(ref *Node, rule Classic) {
	view := func(typeName string) *Node {
		return s.create(typeName, ref, fields{
			"pattern": ref.text("name"), "repository": ref.repo,
			"allowsForcePushes": rule.AllowsForcePushes, "allowsDeletions": rule.AllowsDeletions,
		})
	}
	requirements := fields{"requiredStatusCheckContexts": rule.Checks}
	if rule.PullRequest {
		requirements["requiredApprovingReviewCount"] = rule.Approvals
	}

	whole := view("BranchProtectionRule")
	whole.update(requirements)
	whole.update(fields{
		"requiresApprovingReviews": rule.PullRequest, "requiresStatusChecks": len(rule.Checks) > 0,
		"lockBranch": rule.Locked, "restrictsPushes": rule.Restricted, "isAdminEnforced": !rule.Bypass,
	})
	enforced := view("RefUpdateRule")
	enforced.fields["viewerCanPush"] = true
	if !rule.Bypass {
		enforced.update(requirements)
		enforced.fields["viewerCanPush"] = !rule.Locked && !rule.Restricted
	}

	ref.repo.remove("branchProtectionRules", ref.link("branchProtectionRule"))
	ref.repo.add("branchProtectionRules", whole)
	ref.update(fields{"branchProtectionRule": whole, "refUpdateRule": enforced})
}
