package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
)

// This file holds what stands between a pull request and its merge: pushes, checks, reviews and requests for them.

// Copilot is the login of the bot that reviews, as GraphQL spells it.
const Copilot = "copilot-pull-request-reviewer"

// Push moves a pull request's head to a new commit, which has the same files and no checks.
func (s *Server) Push(repo string, number int, oid string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	pr := s.mustNumbered(repo, "pullRequests", number)
	commit := s.commit(pr.repo, oid)
	commit.fields["paths"] = head(pr).get("paths")
	pr.link("headRef").fields["target"], pr.fields["headRefOid"] = commit, oid
	pushed := pr.add("commits", s.create("PullRequestCommit", pr, fields{"commit": commit, "pullRequest": pr}))
	pr.add("timelineItems", pushed)
}

// DelayMergeState has a pull request's mergeStateStatus read as UNKNOWN this many times, or [Always], as it
// does while GitHub works it out. Every query that reads that field counts once, gh's own among them.
func (s *Server) DelayMergeState(repo string, number, reads int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mustNumbered(repo, "pullRequests", number).fields["undecidedReads"] = reads
}

// readUndecided reports whether this query finds no merge state for the pull request, and counts it.
func (x *execution) readUndecided(pr *Node) bool {
	if pr.get("undecidedFor") == x { // one answer does not contradict itself
		return true
	}
	left := integer(pr.get("undecidedReads"))
	if left > 0 {
		pr.update(fields{"undecidedReads": left - 1, "undecidedFor": x})
	}
	return left != 0
}

func head(pr *Node) *Node { return pr.link("headRef").link("target") }

// AddCheck adds a run of a check to a pull request's head. It is under way if conclusion is empty.
func (s *Server) AddCheck(repo string, number int, name, conclusion string) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	run := fields{
		"name": name, "status": "IN_PROGRESS", "startedAt": now(), "detailsUrl": "https://github.com/" + repo + "/runs/1",
	}
	if conclusion != "" {
		run["status"], run["conclusion"] = "COMPLETED", conclusion
	}
	return s.addContext(repo, number, "CheckRun", run)
}

// SetWorkflow makes a check's run one job of an Actions workflow, whose own run has this status.
func (s *Server) SetWorkflow(run *Node, name, status string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	workflow := s.create("Workflow", run, fields{"name": name})
	workflowRun := s.create("WorkflowRun", run, fields{"event": "pull_request", "workflow": workflow})
	run.fields["checkSuite"] = s.create("CheckSuite", run, fields{"status": status, "workflowRun": workflowRun})
}

// AddStatus adds a commit status to a pull request's head.
func (s *Server) AddStatus(repo string, number int, context, state string) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.addContext(repo, number, "StatusContext", fields{"context": context, "state": state})
}

func (s *Server) addContext(repo string, number int, typeName string, values fields) *Node {
	commit := head(s.mustNumbered(repo, "pullRequests", number))
	if commit.link("statusCheckRollup") == nil {
		commit.fields["statusCheckRollup"] = s.create("StatusCheckRollup", commit, nil)
	}
	return commit.link("statusCheckRollup").add("contexts", s.create(typeName, commit, values))
}

// AddReview submits a review of a pull request's head, which ends any request for it.
func (s *Server) AddReview(repo string, number int, login, state, body string) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	pr, author := s.mustNumbered(repo, "pullRequests", number), s.reviewer(login)
	answered := func(request *Node) bool { return request.link("requestedReviewer") == author }
	pr.fields["reviewRequests"] = slices.DeleteFunc(slices.Clone(pr.list("reviewRequests")), answered)
	review := s.review(pr, author, state)
	review.fields["body"] = body
	return pr.add("timelineItems", review)
}

func (s *Server) reviewer(login string) *Node {
	if login == Copilot {
		return s.account("Bot", login)
	}
	return s.account("User", login)
}

// requestReviews behaves as GitHub is reported to: "Copilot" is accepted and requests nothing.
func (r *restCall) requestReviews() response {
	pr := r.pull()
	request := func(reviewer *Node) {
		pr.add("timelineItems", r.create("ReviewRequestedEvent", pr, fields{"requestedReviewer": reviewer}))
		if pr.get(unlistedRequests) == nil {
			pr.add("reviewRequests", r.create("ReviewRequest", pr, fields{"requestedReviewer": reviewer}))
		}
	}
	for _, item := range items(r.input["reviewers"]) {
		switch login := text(item); {
		case login == Copilot+"[bot]":
			request(r.reviewer(Copilot))
		case strings.EqualFold(login, "copilot"):
		case login == Copilot || r.accounts[strings.ToLower(login)] == nil:
			return failure(http.StatusUnprocessableEntity, "Reviews may only be requested from collaborators.")
		default:
			request(r.reviewer(login))
		}
	}
	for _, slug := range items(r.input["team_reviewers"]) {
		request(r.create("Team", r.repo.owner, fields{
			"slug": slug, "combinedSlug": r.repo.owner.text("login") + "/" + text(slug),
		}))
	}
	return r.created(pr)
}

// AddFile adds a file to a pull request's diff, and to its head unless change is "REMOVED".
func (s *Server) AddFile(repo string, number int, name, change, patch string) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changedFile(s.mustNumbered(repo, "pullRequests", number), name, change, patch)
}

func (s *Server) changedFile(pr *Node, name, change, patch string) *Node {
	if change != "REMOVED" {
		s.addPath(head(pr), name)
	}
	return pr.add("files", s.create("PullRequestChangedFile", pr, fields{
		"path": name, "changeType": change, "patch": patch,
	}))
}

// addPath puts a file, and the folders above it, in a commit.
func (s *Server) addPath(commit *Node, name string) {
	for kind := "Blob"; name != "." && commit.find("paths", "path", name) == nil; name, kind = path.Dir(name), "Tree" {
		commit.add("paths", s.create(kind, commit, fields{"path": name}))
	}
}

func (r *restCall) showTree() response {
	entries := []fields{}
	for _, n := range r.repo.object(r.param[0]).list("paths") {
		entries = append(entries, fields{"path": n.text("path"), "type": strings.ToLower(n.Type)})
	}
	return reply(http.StatusOK, fields{"tree": entries, "truncated": false})
}

// inDiff reports whether a draft thread's line is in the pull request's diff.
func inDiff(pr *Node, draft fields) bool {
	mark, at := "+", 0
	if draft["side"] == "LEFT" {
		mark = "-"
	}
	for line := range strings.Lines(pr.find("files", "path", text(draft["path"])).text("patch")) {
		if strings.HasPrefix(line, "@@") {
			_, _ = fmt.Sscanf(line[strings.Index(line, mark)+1:], "%d", &at)
		} else if line[0] == ' ' || line[:1] == mark {
			if at == cmp.Or(integer(draft["line"]), at) {
				return true
			}
			at++
		}
	}
	return false
}
