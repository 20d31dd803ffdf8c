package gate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/secrets"
	"github.com/safegh/safegh/owners"
)

const (
	conversationFields = "...on Issue{number title issueState:state}" +
		" ...on PullRequest{number title pullState:state headRefOid baseRefName}"
	textFields = "...on Comment{body} ...on Release{description}"
)

var fittingFields = map[write.Fitting]string{
	write.AllLabels:    "...on Labelable{members:labels(first:100){nodes{name}}}",
	write.AllAssignees: "...on Assignable{members:assignees(first:100){nodes{name:login}}}",
	write.ItsMilestone: "...on Issue{milestone{title}} ...on PullRequest{milestone{title}}",
}

// An observation is what a write's targets are like, as far as an approval of it rests on that.
type observation struct {
	state map[string]string // a value for each fact, by its name
	about []string          // each issue and pull request, for people
}

// A sight is the answer to any question of an observation.
type sight struct {
	Number                  int
	Title                   string
	IssueState, PullState   string
	HeadRefOid, BaseRefName string
	Body, Description       *string
	Ref                     *struct{ Target struct{ Oid string } }
	Members                 struct{ Nodes []struct{ Name string } }
	Milestone               *struct{ Title string }
}

// A lookout is one such question, and the way to note its answer.
type lookout struct {
	question owners.Question
	note     func(*observation, sight)
}

// targetNames names each of the write's targets, however many there are.
func (c *Case) targetNames() (names []string) {
	for _, a := range c.Write.Actions {
		if a.Account != "" && len(a.Targets) == 0 {
			names = appendNew(names, "the account's "+a.Account)
		}
		for _, target := range a.Targets {
			place := c.Facts.Places[target]
			place.Target = target
			names = appendNew(names, place.String())
		}
	}
	return names
}

// observe takes a lookup of its own, which only a write that is held or approved pays for.
func (in *inquiry) observe(ctx context.Context) (observation, error) {
	var (
		lookouts  []lookout
		questions []owners.Question
	)
	for _, a := range in.Write.Actions {
		lookouts = append(lookouts, in.lookouts(a)...)
	}
	for _, l := range lookouts {
		questions = append(questions, l.question)
	}
	facts := in.resolver().Facts(ctx, nil, questions...)

	// gh sends the targets of some writes in no fixed order.
	names := slices.Sorted(slices.Values(in.targetNames()))
	seen := observation{state: map[string]string{"the target": strings.Join(names, ", ")}}
	for _, l := range lookouts {
		var answer sight
		if err := facts.Answer(l.question, &answer); err != nil && !owners.IsNotFound(err) {
			return seen, fmt.Errorf("the state of its target could not be looked up: %w", err)
		}
		l.note(&seen, answer)
	}
	return seen, nil
}

func (c *Case) lookouts(a write.Action) (found []lookout) {
	place := c.PlaceOf(a)
	subject := a.Deed.About
	isWholeRepository := subject.Node == "" && subject.Number == 0
	if isWholeRepository {
		subject = subjectOf(a, place)
	}
	if subject != (owners.Subject{}) {
		question := owners.Question{About: subject, Of: owners.Conversation, Fields: conversationFields}
		note := func(o *observation, s sight) { o.noteConversation(a, place, s) }
		found = append(found, lookout{question: question, note: note})
		for _, fitting := range a.Replaces {
			question.Fields = fittingFields[fitting]
			name := fmt.Sprintf("the %s of %s#%d", fitting, place.Name, cmp.Or(subject.Number, place.Number))
			note := func(o *observation, s sight) { o.noteFitting(name, s) }
			found = append(found, lookout{question: question, note: note})
		}
	}
	if replacesText := a.Deed.Body != nil && a.Deed.Verb == write.Edit; replacesText || a.Deed.Verb == write.Remove {
		note := func(o *observation, s sight) {
			o.noteText(fmt.Sprintf("the text of the %s in %s", a.Deed.Noun, place), s)
		}
		if !isWholeRepository {
			found = append(found, lookout{question: owners.Question{About: subject, Fields: textFields}, note: note})
		}
	}
	for _, change := range c.changed(a, slices.Concat(a.Forced, a.Pushed)) {
		question := owners.Question{
			About: owners.Subject{Repository: change.Repo.FullName()}, Of: owners.Home,
			Fields: "ref(qualifiedName:" + owners.Quote("refs/heads/"+change.Name) + "){target{oid}}",
		}
		found = append(found, lookout{question: question, note: func(o *observation, s sight) {
			if s.Ref != nil {
				o.state[fmt.Sprintf("the branch %s of %s", change.Name, change.Repo)] = s.Ref.Target.Oid
			}
		}})
	}
	return found
}

// subjectOf returns the issue or pull request of an action whose deed names none, if it has one.
func subjectOf(a write.Action, place owners.Place) owners.Subject {
	number := place.Number
	isNumbered := len(a.Below) > 1 && (a.Below[0] == "issues" || a.Below[0] == "pulls")
	if number == 0 && isNumbered {
		number = repo.ParseNumber(a.Below[1])
	}
	if number == 0 || place.Name.Repo == "" {
		return owners.Subject{}
	}
	return owners.Subject{Repository: place.Name.FullName(), Number: number}
}

func (o *observation) noteConversation(a write.Action, place owners.Place, s sight) {
	if s.Number == 0 {
		return
	}
	name := fmt.Sprintf("%s#%d", place.Name, s.Number)
	state := strings.ToLower(s.IssueState + s.PullState)
	about := fmt.Sprintf("%s %q, %s", name, secrets.Mask(s.Title), state)
	o.state["the state of "+name] = state
	if a.Deed.Verb == write.Edit && a.Deed.Title != nil {
		o.state["the title of "+name] = digestOf(s.Title)
	}
	if s.HeadRefOid != "" {
		o.state["the head of "+name], o.state["the base of "+name] = s.HeadRefOid, s.BaseRefName
		about += fmt.Sprintf(", at %.8s, into %s", s.HeadRefOid, s.BaseRefName)
	}
	o.about = appendNew(o.about, secrets.Mask(about))
}

// noteFitting notes the labels, assignees or milestone that a write would replace.
func (o *observation) noteFitting(name string, s sight) {
	var names []string
	for _, member := range s.Members.Nodes {
		names = append(names, member.Name)
	}
	if s.Milestone != nil {
		names = append(names, s.Milestone.Title)
	}
	slices.Sort(names)
	o.state[name] = secrets.Mask(strings.Join(names, ", "))
	o.about = appendNew(o.about, fmt.Sprintf("%s, which it replaces: %s", name, cmp.Or(o.state[name], "none")))
}

func (o *observation) noteText(name string, s sight) {
	for _, text := range []*string{s.Body, s.Description} {
		if text != nil {
			o.state[name] += digestOf(*text)
		}
	}
}

// digestOf is all that is kept of a text, which is somebody else's and may hold a credential.
func digestOf(text string) string {
	digest := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%d bytes with the digest %x", len(text), digest[:8])
}
