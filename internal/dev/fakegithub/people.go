package fakegithub

import (
	"slices"
	"strings"
)

// This file says who has a part in a repository or a conversation.

// lookUpPeople answers the fields that list or pick people.
func (x *execution) lookUpPeople(n *Node, field string, args fields) (any, bool) {
	filter, _ := args["filterBy"].(fields)
	switch {
	case field == "isViewer":
		return n == x.token.viewer, true
	case field == "participants" && n.get(field) == nil:
		return participants(n), true
	case field == "mentionableUsers":
		start := strings.ToLower(text(args["query"]))
		return slices.DeleteFunc(slices.Concat(n.list("assignableUsers"), n.list(field)), func(user *Node) bool {
			return !strings.HasPrefix(strings.ToLower(user.text("login")), start)
		}), true
	case field == "issues" && filter["createdBy"] != nil:
		return slices.DeleteFunc(slices.Clone(n.list(field)), func(issue *Node) bool {
			return !strings.EqualFold(issue.link("author").text("login"), text(filter["createdBy"]))
		}), true
	}
	return nil, false
}

// participants returns the users who have written in an issue or pull request. A bot is no user.
func participants(conversation *Node) (users []*Node) {
	posts := slices.Concat([]*Node{conversation}, conversation.list("comments"), conversation.list("reviews"))
	for _, post := range posts {
		if author := ofType("User", post.link("author")); author != nil && !slices.Contains(users, author) {
			users = append(users, author)
		}
	}
	return users
}

// AddPrivateRepo makes a private repository for an account that exists.
func (s *Server) AddPrivateRepo(owner, name string) *Node {
	account := s.Account(owner)
	s.mu.Lock()
	defer s.mu.Unlock()
	repo := s.repository(account, name, "ADMIN")
	repo.update(fields{"visibility": "PRIVATE", "isPrivate": true})
	return repo
}
