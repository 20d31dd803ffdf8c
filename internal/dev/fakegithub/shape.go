package fakegithub

import (
	"fmt"
	"strconv"
	"strings"
)

// The methods here panic if asked about something that the world lacks, since
// that is a mistake in the test.

// A Thread describes a review thread.
type Thread struct {
	Path     string
	Line     int // 0 for a thread on the whole file
	Resolved bool
	Outdated bool // Line is then only the original line
	Comments []Comment
	Node     *Node // set by Threads
}

// A Comment describes one comment in a review thread.
type Comment struct {
	Author  string // a login, or "" for a deleted account
	Body    string
	Pending bool  // set by Threads
	Node    *Node // set by Threads
}

// Account returns a user or organisation.
func (s *Server) Account(login string) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	return must(s.accounts[strings.ToLower(login)], "account "+login)
}

// Repo returns a repository by its current or former "owner/name".
func (s *Server) Repo(name string) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.mustRepo(name)
}

// Issue returns an issue.
func (s *Server) Issue(repo string, number int) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.mustNumbered(repo, "issues", number)
}

// PullRequest returns a pull request.
func (s *Server) PullRequest(repo string, number int) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.mustNumbered(repo, "pullRequests", number)
}

// List returns the nodes in a list or connection, such as an issue's "comments".
func (n *Node) List(field string) []*Node {
	list, _ := n.Get(field).([]*Node)
	return list
}

// AddPullRequest opens a pull request of mona's from head, a branch or owner:branch.
func (s *Server) AddPullRequest(repo string, number int, head string) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pullRequest(s.mustRepo(repo), number, s.viewer, "Merge "+head, head)
}

// AddForkPullRequest opens a pull request from a branch of login's fork of repo.
// The user, the fork and the branch are made if they are missing.
func (s *Server) AddForkPullRequest(repo string, number int, login, branch string) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	base, author := s.mustRepo(repo), s.account("User", login)
	fork := s.fork(base, author, base.text("name"))
	if author != s.viewer {
		fork.fields["viewerPermission"] = "READ"
	}
	pr := s.pullRequest(base, number, author, "Merge "+branch, login+":"+branch)
	pr.fields["maintainerCanModify"] = true
	return pr
}

// DeleteFork leaves a pull request as GitHub shows it once the repository of its head is gone.
func (s *Server) DeleteFork(repo string, number int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mustNumbered(repo, "pullRequests", number).update(fields{"headRepository": nil, "headRef": nil})
}

// AddCommit makes a commit exist, as a push would.
func (s *Server) AddCommit(repo, oid string) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.commit(s.mustRepo(repo), oid)
}

// AddPendingReview starts a draft review of mona's, which swallows her later replies.
func (s *Server) AddPendingReview(repo string, number int) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.review(s.mustNumbered(repo, "pullRequests", number), s.viewer, "PENDING")
}

// AddThread appends a review thread to a pull request.
func (s *Server) AddThread(repo string, number int, t Thread) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.describedThread(s.mustNumbered(repo, "pullRequests", number), t)
}

func (s *Server) describedThread(pr *Node, t Thread) *Node {
	thread := s.thread(pr, t.Path, t.Line)
	thread.update(fields{"isResolved": t.Resolved, "isOutdated": t.Outdated})
	if t.Outdated {
		delete(thread.fields, "line")
	}
	for _, comment := range t.Comments {
		var author *Node
		if comment.Author != "" {
			author = s.account("User", comment.Author)
		}
		s.reviewComment(thread, s.review(pr, author, "COMMENTED"), comment.Body)
	}
	return thread
}

// Threads describes a pull request's review threads as they are now, oldest first.
func (s *Server) Threads(repo string, number int) []Thread {
	s.mu.Lock()
	defer s.mu.Unlock()
	var threads []Thread
	for _, n := range s.mustNumbered(repo, "pullRequests", number).list("reviewThreads") {
		thread := Thread{
			Path: n.text("path"), Line: integer(n.get("originalLine")),
			Resolved: n.flag("isResolved"), Outdated: n.flag("isOutdated"), Node: n,
		}
		for _, c := range n.list("comments") {
			thread.Comments = append(thread.Comments, Comment{
				Author: c.link("author").text("login"), Body: c.text("body"), Pending: c.text("state") == "PENDING", Node: c,
			})
		}
		threads = append(threads, thread)
	}
	return threads
}

func (s *Server) mustRepo(name string) *Node {
	repo, _ := s.findRepo(name)
	return must(repo, "repository "+name)
}

func (s *Server) mustNumbered(repo, list string, number int) *Node {
	found := s.mustRepo(repo).find(list, "number", strconv.Itoa(number))
	return must(found, fmt.Sprintf("number %d in the %s of %s", number, list, repo))
}

func must(n *Node, what string) *Node {
	if n == nil {
		panic("fakegithub: no " + what)
	}
	return n
}
