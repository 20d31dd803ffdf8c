// Package text holds the rules on what a write's words would do: stray-mention, closing-keyword and private-text.
//
// Each asks GitHub only about what it finds in the words, and judges only what an edit adds.
// The package reading, below this one, does the finding.
package text

import (
	"context"
	"fmt"
	"slices"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
)

// Checks returns the three rules' checks.
func Checks() []gate.Check {
	return []gate.Check{
		checkOf(decision.PrivateText, readExposure),
		checkOf(decision.StrayMention, readMentions),
		checkOf(decision.ClosingKeyword, readClosings),
	}
}

// A matter is what one rule has found in one post, and has to judge.
type matter interface {
	// questions go with the lookup of the owners.
	questions() []owners.Question
	// followUps are those that the first answers raise. Usually there are none.
	followUps() []owners.Question
	findings() []gate.Finding
}

// checkOf returns the check of a rule, given the function that finds its matter in a post, or else nil.
func checkOf(rule string, read func(post) matter) gate.Check {
	return gate.Check{
		Asks: func(c *gate.Case) []owners.Question {
			if offEverywhere := !c.Applies(rule, repo.Name{}); offEverywhere {
				return nil
			}
			return gather(postsOf(c, rule), read, matter.questions)
		},
		Learn: func(ctx context.Context, c *gate.Case, source gate.Source) {
			if more := gather(judgedPosts(c, rule), read, matter.followUps); len(more) > 0 {
				source.Ask(ctx, more...)
			}
		},
		Rule: func(c *gate.Case) []gate.Finding { return gather(judgedPosts(c, rule), read, matter.findings) },
	}
}

func gather[T any](posts []post, read func(post) matter, from func(matter) []T) (all []T) {
	for _, p := range posts {
		if found := read(p); found != nil {
			all = append(all, from(found)...)
		}
	}
	return all
}

// A post is one action of a write, as one rule sees it.
type post struct {
	*gate.Case
	write.Action
	rule string
}

func postsOf(c *gate.Case, rule string) (posts []post) {
	for _, a := range c.Write.Actions {
		posts = append(posts, post{Case: c, Action: a, rule: rule})
	}
	return posts
}

// judgedPosts leaves out those for which the policy has the rule off.
func judgedPosts(c *gate.Case, rule string) []post {
	return slices.DeleteFunc(postsOf(c, rule), func(p post) bool { return !c.Applies(rule, p.place().Name) })
}

func (p post) place() owners.Place { return p.PlaceOf(p.Action) }

func (p post) host() string { return string(p.Write.Site) }

// texts returns the values of these fields, at any depth: a review brings its comments.
func (p post) texts(fields ...string) (texts []string) {
	if p.Write.API == write.REST { // whose inputs are only the outermost fields
		for _, text := range p.Write.Texts {
			if slices.Contains(fields, text.Field) {
				texts = append(texts, text.Value)
			}
		}
		return texts
	}
	for _, field := range fields {
		texts = append(texts, p.Inputs[field]...)
	}
	return texts
}

// subject returns what the post changes, or where it goes.
func (p post) subject() owners.Subject {
	if p.Deed.About != (owners.Subject{}) || len(p.Targets) == 0 {
		return p.Deed.About
	}
	switch target := p.Targets[0]; target.Kind {
	case owners.Repository:
		return owners.Subject{Repository: target.Key}
	case owners.RepositoryID:
		return owners.Subject{Node: write.LegacyID("Repository", target.Key)}
	case owners.Node:
		return owners.Subject{Node: target.Key}
	}
	return owners.Subject{}
}

// ofHome returns a question on the repository that the post goes to.
func (p post) ofHome(fields string) owners.Question {
	return owners.Question{About: p.subject(), Of: owners.Home, Fields: fields}
}

// A repository's visibility, and two of its values. An enterprise's repository can also be internal.
const (
	visibility = "visibility"
	public     = "PUBLIC"
	private    = "PRIVATE"
)

// visibilityOf reads the answer to a question for a repository's visibility.
func (p post) visibilityOf(question owners.Question) (string, error) {
	var repository struct{ Visibility string }
	err := p.Facts.Answer(question, &repository)
	return repository.Visibility, err
}

// An earlier holds the texts that an edit replaces. A release has its own names for them.
type earlier struct{ Title, Body, Name, Description string }

// ofEarlier returns the question for those, if the post is an edit.
func (p post) ofEarlier() []owners.Question {
	if p.Deed.Verb != write.Edit {
		return nil
	}
	const fields = "...on Comment{body} ...on Issue{title} ...on PullRequest{title} ...on Discussion{title}" +
		" ...on Release{name description}"
	return []owners.Question{{About: p.subject(), Fields: fields}}
}

// earlier returns what the post replaces. If GitHub has not said, all of the post counts as new.
func (p post) earlier() (was earlier) {
	for _, question := range p.ofEarlier() {
		_ = p.Facts.Answer(question, &was)
	}
	return was
}

// refuse returns the rule's finding on the post. The user's way past the rule follows the advice.
func (p post) refuse(reason string, advice ...string) []gate.Finding {
	refusal := decision.Refuse(p.rule, reason, advice...)
	target := p.place().Name
	if target.Repo != "" {
		grant := decision.ByGrant("If it is meant, the user can allow it", target.String(), "--rule", p.rule)
		refusal = refusal.Offer(grant)
	}
	return gate.On(target, refusal)
}

// unknown returns the finding for a fact that cannot be had. There is none if GitHub
// does not find the post's subject, since the write will fail by itself.
func (p post) unknown(whether string, err error) []gate.Finding {
	if owners.IsNotFound(err) {
		return nil
	}
	return p.refuse(fmt.Sprintf("safegh cannot tell whether %s: %v", whether, err),
		"The same write is checked afresh when it is run again.")
}
