package text

import (
	"fmt"
	"strings"

	"github.com/safegh/safegh/owners"
)

// This file asks who has a part in a conversation or a repository.

const (
	authors = "nodes{author{login}}"
	// GitHub leaves bots out of the participants, so the latest authors are asked for too.
	speakers = "author{login} first:participants(first:100){nodes{login}} last:participants(last:100){nodes{login}}" +
		" assignees(first:20){nodes{login}} comments(last:100){" + authors + "}"
	reviewers = "reviews(last:100){" + authors + "} reviewRequests(first:50){nodes{requestedReviewer{...on User{login}}}}"
	debaters  = "author{login} posts:comments(last:100){nodes{author{login} replies(last:50){" + authors + "}}}"
)

// ofVoices asks who is in the post's conversation. A new issue has none, and gets an empty answer.
func (p post) ofVoices() owners.Question {
	return owners.Question{
		About: p.subject(), Of: owners.Conversation,
		Fields: "...on Issue{" + speakers + "} ...on PullRequest{" + speakers + " " + reviewers + "}" +
			" ...on Discussion{" + debaters + "}",
	}
}

func ofAccount(login string) owners.Question {
	const field = "repositoryOwner(login:%s){__typename ...on User{isViewer}}"
	return owners.Question{Fields: fmt.Sprintf(field, owners.Quote(login))}
}

// ofMembership asks for those whom GitHub offers for a mention in the repository, and whose login is like this one.
func (p post) ofMembership(login string) owners.Question {
	return p.ofHome(fmt.Sprintf("owner{login} mentionableUsers(query:%s,first:100){nodes{login}}", owners.Quote(login)))
}

// ofReports asks for an issue that a login has opened in the repository.
func (p post) ofReports(login string) owners.Question {
	return p.ofHome(fmt.Sprintf("issues(filterBy:{createdBy:%s},first:1){%s}", owners.Quote(login), authors))
}

// voices is the answer to one of these questions, in which every login is that of someone with a part.
type voices map[string]any

// logins returns them in lower case.
func (v voices) logins() []string { return appendLogins(nil, map[string]any(v)) }

func appendLogins(logins []string, value any) []string {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			logins = appendLogins(logins, item)
		}
	case map[string]any:
		if login, ok := value["login"].(string); ok {
			logins = append(logins, strings.ToLower(login))
		}
		for _, field := range value {
			logins = appendLogins(logins, field)
		}
	}
	return logins
}
