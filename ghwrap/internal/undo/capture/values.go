package capture

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
)

const (
	open   = "OPEN"
	closed = "CLOSED"
)

func sets(a record.Aspect, value string) func(*step) {
	return func(s *step) { s.set(a, "", value) }
}

// final is for a write that GitHub has no inverse of.
func final(words, why string) func(*step) {
	return func(s *step) { s.cannot(why, words) }
}

// noInverse is for a write that the tables lack.
func (s *step) noInverse() {
	words := ""
	if deed := s.action.Deed; deed.Verb != "" {
		words = fmt.Sprintf("%s %s", deed.Verb, deed.Noun)
	}
	s.cannot("safegh knows no inverse of "+s.action.Name, words)
}

// otherFields notes that an edit sets more than the known fields.
func (s *step) otherFields(known string) {
	for _, name := range slices.Sorted(maps.Keys(s.input)) {
		isKnown := name == "clientMutationId" || slices.Contains(strings.Fields(known), name)
		if !isKnown && s.input[name] != nil {
			s.cannot("the earlier value of "+name+" is not kept", "set "+name)
		}
	}
}

func (s *step) editTexts() {
	deed := s.action.Deed
	_, _ = s.subject() // for its link, whatever else is edited
	if deed.Title != nil {
		s.set(record.Title, "", *deed.Title)
	}
	if deed.Body != nil {
		s.set(record.Body, "", *deed.Body)
	}
}

func closes(reasonInput string) func(*step) {
	return func(s *step) { s.setState(closed, s.input.text(reasonInput)) }
}

// What GitHub takes for the reason if none is given. A pull request has none.
var usualReasons = map[string]string{"Issue": "COMPLETED", "Discussion": "RESOLVED"}

func (s *step) setState(state, reason string) {
	if state == "" {
		return
	}
	c, known := s.earlier(record.State, "")
	if !known {
		return
	}
	c.After = strings.ToUpper(state)
	staysClosed := c.After == closed && reason == "" && strings.HasPrefix(s.latest(c), closed)
	if staysClosed || c.Before == "MERGED" {
		return
	}
	t, _ := s.subject() // it is known by now
	if usual := usualReasons[t.Type]; usual != "" && c.After == closed {
		c.After += ":" + cmp.Or(strings.ToUpper(reason), usual)
	}
	s.add(c)
}

// latest returns what a change replaces, which an earlier mutation of the request may have set.
func (r *reading) latest(c record.Change) string {
	if value, isSet := r.left[slot{subject: c.Subject, aspect: c.Aspect, item: c.Item}]; isSet {
		return value
	}
	return c.Before
}

// enum spells a REST value, such as "too heated", as GraphQL does.
func enum(value string) string {
	return strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToUpper(value))
}

func locks(reasonInput string) func(*step) {
	return func(s *step) { s.set(record.Lock, "", cmp.Or(enum(s.input.text(reasonInput)), record.On)) }
}

var thumbs = map[string]string{"+1": "THUMBS_UP", "1": "THUMBS_UP", "-1": "THUMBS_DOWN"}

func reacts(after string) func(*step) {
	return func(s *step) {
		content := s.input.text("content")
		s.set(record.Reaction, cmp.Or(thumbs[content], enum(content)), after)
	}
}

// removeReaction reads REST's form, which names the reaction by its number.
func (s *step) removeReaction() {
	t, unidentified := s.subject()
	id := write.LegacyID("Reaction", s.action.Below[len(s.action.Below)-1])
	var reaction struct{ Content string }
	err := s.ask(owners.Question{About: owners.Subject{Node: id}, Fields: "...on Reaction{content}"}, &reaction)
	if err != nil || unidentified != nil {
		s.unknown(record.Reaction, unidentified, err)
		return
	}
	s.add(record.Change{Subject: t.ID, Aspect: record.Reaction, Item: reaction.Content, Before: record.On})
}

type milestone struct{ ID, Title string }

func (s *step) setMilestoneByID(id string) {
	var next milestone
	var err error
	if id != "" {
		err = s.ask(owners.Question{About: owners.Subject{Node: id}, Fields: "...on Milestone{id title}"}, &next)
	}
	s.setMilestone(next, err)
}

func (s *step) setMilestoneByNumber(number string) {
	var home struct{ Milestone milestone }
	var err error
	if number != "" {
		selection := fmt.Sprintf("milestone(number:%d){id title}", repo.ParseNumber(number))
		err = s.ask(owners.Question{About: s.about, Of: owners.Home, Fields: selection}, &home)
	}
	s.setMilestone(home.Milestone, err)
}

func (s *step) setMilestone(next milestone, unnamed error) {
	const selection = "...on Issue{milestone{id title}} ...on PullRequest{milestone{id title}}"
	t, unidentified := s.subject()
	var old struct{ Milestone milestone }
	err := s.ask(owners.Question{About: s.about, Fields: selection}, &old)
	if cmp.Or(unidentified, unnamed, err) != nil {
		s.unknown(record.Milestone, unidentified, unnamed, err)
		return
	}
	s.add(record.Change{
		Subject: t.ID, Aspect: record.Milestone, Before: old.Milestone.ID, After: next.ID,
		Extra: map[string]string{"before": old.Milestone.Title, "after": next.Title},
	})
}

// subIssues reads the adding or removing of one. Adding can take it from another parent.
func subIssues(adds bool) func(*step) {
	return func(s *step) {
		parent, unidentified := s.subject()
		var child struct {
			ID, URL string
			Parent  struct{ ID string }
		}
		err := s.ask(owners.Question{About: s.subIssue(), Fields: "...on Issue{id url parent{id}}"}, &child)
		if err != nil || unidentified != nil {
			s.unknown(record.SubIssue, unidentified, err)
			return
		}
		c := record.Change{Aspect: record.SubIssue, Item: child.ID, Extra: map[string]string{"child": child.URL}}
		hasOtherParent := child.Parent.ID != "" && child.Parent.ID != parent.ID
		if adds && hasOtherParent {
			c.Subject, c.Before = child.Parent.ID, record.On
			s.add(c)
		}
		c.Subject, c.Before, c.After = parent.ID, onOff(child.Parent.ID == parent.ID), onOff(adds)
		s.add(c)
	}
}

func (s *step) subIssue() owners.Subject {
	if number := s.input.text("sub_issue_id"); number != "" {
		return owners.Subject{Node: write.LegacyID("Issue", number)}
	}
	if link := s.input.text("subIssueUrl"); link != "" {
		return s.subjectAt(link)
	}
	return owners.Subject{Node: s.input.text("subIssueId")}
}

// subjectAt returns the issue or pull request at a link.
func (s *step) subjectAt(link string) owners.Subject {
	name, _ := repo.Parse(link, string(s.c.Write.Site)) // an empty name is then not found
	return owners.Subject{Repository: name.FullName(), Number: repo.NumberInLink(link)}
}

func (s *step) setProjectField() {
	c := record.Change{
		Subject: s.about.Node, Aspect: record.ProjectField, Item: s.input.text("fieldId"),
	}
	var err error
	if c.Before, err = s.value(c); err != nil {
		s.unknown(record.ProjectField, err)
		return
	}
	value := maps.Clone(s.input.object("value"))
	maps.DeleteFunc(value, func(_ string, member any) bool { return member == nil })
	if len(value) > 0 {
		c.After = canonical(value)
	}
	s.add(c)
}

// canonical encodes a field's value so that 1.0 and 1 are the same.
func canonical(value fields) string {
	if number, isNumber := value["number"].(json.Number); isNumber {
		value["number"], _ = number.Float64() // GitHub rejects what is out of range
	}
	text, _ := json.Marshal(value) // it was decoded from JSON or GraphQL
	return string(text)
}
