package fakegithub

import (
	"slices"
	"strings"
)

// timelineOf returns the items of a timeline that have one of the types, which are spelt as PULL_REQUEST_REVIEW is.
func timelineOf(n *Node, itemTypes []any) []*Node {
	return slices.DeleteFunc(slices.Clone(n.list("timelineItems")), func(item *Node) bool {
		return !slices.ContainsFunc(itemTypes, func(itemType any) bool {
			return strings.EqualFold(strings.ReplaceAll(text(itemType), "_", ""), item.Type)
		})
	})
}

// unlistedRequests marks a pull request whose requests for a review only the timeline shows.
const unlistedRequests = "unlistedRequests"

// UnlistRequests keeps further requests for a review out of a pull request's list, as happens to Copilot's.
func (s *Server) UnlistRequests(repo string, number int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mustNumbered(repo, "pullRequests", number).fields[unlistedRequests] = true
}

// RemoveRequests takes back every request for a review, and notes in the timeline that login's was removed.
func (s *Server) RemoveRequests(repo string, number int, login string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	pr := s.mustNumbered(repo, "pullRequests", number)
	delete(pr.fields, "reviewRequests")
	pr.add("timelineItems", s.create("ReviewRequestRemovedEvent", pr, fields{"requestedReviewer": s.reviewer(login)}))
}

// AddReply adds a published comment to a review thread.
func (s *Server) AddReply(thread *Node, login, body string) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.reviewComment(thread, s.review(thread.link("pullRequest"), s.reviewer(login), "COMMENTED"), body)
}
