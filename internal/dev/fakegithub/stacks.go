package fakegithub

import "slices"

// This file holds pull requests that are based on one another, and what a commit's checks come to.

// Stack opens a pull request of mona's from the branch head into the branch base. Missing branches are made.
func (s *Server) Stack(repo string, number int, head, base string) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	home := s.mustRepo(repo)
	s.ensureBranch(home, base)
	pr := s.pullRequest(home, number, s.viewer, "Merge "+head, head)
	pr.fields["baseRefName"] = base
	return pr
}

// DeleteBranch removes a branch, and leaves its pull requests as they are.
func (s *Server) DeleteBranch(repo, name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	home := s.mustRepo(repo)
	home.remove("refs", home.ref(name))
}

// AddSuite adds a check suite with no runs to a pull request's head. It is an app's own if workflow is empty.
func (s *Server) AddSuite(repo string, number int, workflow, status string) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	commit := head(s.mustNumbered(repo, "pullRequests", number))
	suite := s.create("CheckSuite", commit, fields{"status": status})
	if workflow != "" {
		suite.fields["workflowRun"] = s.create("WorkflowRun", commit, fields{
			"event": "pull_request", "workflow": s.create("Workflow", commit, fields{"name": workflow}),
		})
	}
	return commit.add("checkSuites", suite)
}

// HideChecks has each check of a pull request's head read as an error, as it does for a fine-grained token.
func (s *Server) HideChecks(repo string, number int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, run := range head(s.mustNumbered(repo, "pullRequests", number)).link("statusCheckRollup").list("contexts") {
		run.fields["name"] = errorf("FORBIDDEN", "Resource not accessible by personal access token")
	}
}

// pullRequestsFrom returns those whose head is ref, in its repository and in the one that that was forked from.
func pullRequestsFrom(ref *Node) []*Node {
	all := slices.Concat(ref.repo.list("pullRequests"), ref.repo.link("parent").list("pullRequests"))
	return slices.DeleteFunc(all, func(pr *Node) bool { return pr.link("headRef") != ref })
}

// rollupState sums up a commit's runs and statuses.
func rollupState(rollup *Node) string {
	state := "SUCCESS"
	for _, context := range rollup.list("contexts") {
		switch context.text("conclusion") + context.text("state") {
		case "SUCCESS", "NEUTRAL", "SKIPPED":
		case "", "PENDING", "EXPECTED":
			state = "PENDING"
		default:
			return "FAILURE"
		}
	}
	return state
}
