package fakegithub

import "slices"

// This file holds the checks that rules require, and the tokens that may not read checks.

// RequireChecks puts a branch under a ruleset that requires these checks, from the app with this ID or with 0 from any.
func (s *Server) RequireChecks(repo, branch string, appID int, contexts ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ref := s.ensureBranch(s.mustRepo(repo), branch)
	s.protectByRuleset(ref, "REQUIRED_STATUS_CHECKS")
	parameters := s.value("RequiredStatusChecksParameters", nil)
	for _, context := range contexts {
		check := parameters.add("requiredStatusChecks", s.value("StatusCheckConfiguration", fields{"context": context}))
		if appID != 0 {
			check.fields["integrationId"] = appID
		}
	}
	rules := ref.list("rules")
	rules[len(rules)-1].fields["parameters"] = parameters
}

func requiredChecksView(rule *Node) fields {
	checks := []fields{}
	for _, check := range rule.link("parameters").list("requiredStatusChecks") {
		checks = append(checks, fields{"context": check.text("context"), "integration_id": check.get("integrationId")})
	}
	return fields{"required_status_checks": checks}
}

// protectionSummary is what REST tells any reader of a branch's classic protection.
func protectionSummary(ref *Node) fields {
	rule := ref.link("branchProtectionRule")
	contexts, _ := rule.get("requiredStatusCheckContexts").([]string)
	return fields{"enabled": rule != nil, "required_status_checks": fields{"contexts": append([]string{}, contexts...)}}
}

// A Permission is one that a fine-grained token may lack, by the type of the nodes that it opens.
type Permission string

// The permissions that the server checks.
const (
	ReadChecks  Permission = "CheckRun"
	ReadActions Permission = "WorkflowRun"
)

// AddFineGrainedToken makes the server accept secret as a token of mona's that lacks these permissions.
// As on GitHub, a query gets the rest of its data, and one error for each node that is withheld.
func (s *Server) AddFineGrainedToken(secret string, lacks ...Permission) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tokens[secret] = &token{viewer: s.viewer, author: s.viewer, scopes: s.tokens[Token].scopes, lacks: lacks}
}

// denial returns the error for a field that the token may not read, or nil.
func (t *token) denial(n *Node, field string) *queryError {
	isOfChecks := n.Type == "Commit" && field == "checkSuites"
	if slices.Contains(t.lacks, Permission(n.Type)) || (isOfChecks && slices.Contains(t.lacks, ReadChecks)) {
		return errorf("FORBIDDEN", "Resource not accessible by personal access token")
	}
	return nil
}
