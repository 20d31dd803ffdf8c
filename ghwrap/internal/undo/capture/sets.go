package capture

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/owners"
)

// A setting is what a write does with the labels or assignees that it names.
type setting int

const (
	adding setting = iota
	removing
	replacing
)

// A member is a label, or a person with their login for a name.
type member struct{ ID, Name string }

type memberList struct{ Nodes []member }

// An issue has at most 100 labels and 10 assignees.
var memberFields = map[record.Aspect]string{
	record.Label:    "...on Labelable{members:labels(first:100){nodes{id name}}}",
	record.Assignee: "...on Assignable{members:assignees(first:100){nodes{id name:login}}}",
}

// homeLabels returns the page of the repository's labels that gh finds them on. It is the same
// question whichever labels are meant, and so can be asked before gh has found their IDs.
func (s *step) homeLabels() ([]member, error) {
	var home struct{ Labels memberList }
	err := s.ask(owners.Question{About: s.about, Of: owners.Home, Fields: "labels(first:100){nodes{id name}}"}, &home)
	return home.Labels.Nodes, err
}

func labelsByID(how setting) func(*step) {
	return func(s *step) {
		labels, err := s.homeLabels()
		var names []string
		if err == nil {
			names, err = s.namesOf(s.input.names("labelId", "labelIds", "labels"), labels, "...on Label{name}")
		}
		s.setMembers(record.Label, how, names, err)
	}
}

func labelsByName(how setting) func(*step) {
	return func(s *step) {
		labels, _ := s.homeLabels() // without them, a name keeps the case that it was typed in
		names := s.input.names("name", "labels")
		for i, name := range names {
			if at := slices.IndexFunc(labels, func(m member) bool { return strings.EqualFold(m.Name, name) }); at >= 0 {
				names[i] = labels[at].Name
			}
		}
		s.setMembers(record.Label, how, names, nil)
	}
}

func (s *step) takeLabelOff() {
	const nameAt = 3 // issues/N/labels/NAME
	s.setMembers(record.Label, removing, []string{s.pathFrom(nameAt)}, nil)
}

func assigneesByID(how setting) func(*step) {
	return func(s *step) {
		ids := s.input.names("actorId", "assigneeIds", "actorIds", "assignees")
		logins, err := s.namesOf(ids, nil, "...on Actor{name:login}")
		s.setMembers(record.Assignee, how, append(logins, s.input.names("", "actorLogins")...), err)
	}
}

func assigneesByName(how setting) func(*step) {
	return func(s *step) {
		s.setMembers(record.Assignee, how, s.input.names("login", "assignees", "assignee"), nil)
	}
}

// namesOf returns the name of each node, and asks for those that are not listed.
func (s *step) namesOf(ids []string, listed []member, selection string) (names []string, err error) {
	for _, id := range ids {
		var named member
		if at := slices.IndexFunc(listed, func(m member) bool { return m.ID == id }); at >= 0 {
			named = listed[at]
		} else {
			err = cmp.Or(err, s.ask(owners.Question{About: owners.Subject{Node: id}, Fields: selection}, &named))
		}
		names = append(names, named.Name)
	}
	return names, err
}

// setMembers notes a change for each label or assignee that comes or goes. GitHub ignores the case of their names.
func (s *step) setMembers(a record.Aspect, how setting, names []string, unnamed error) {
	t, unidentified := s.subject()
	var old struct{ Members memberList }
	err := s.ask(owners.Question{About: s.about, Fields: memberFields[a]}, &old)
	if cmp.Or(unidentified, unnamed, err) != nil {
		s.unknown(a, unidentified, unnamed, err)
		return
	}

	// Each is as it was before the request, under its name in lower case.
	members := map[string]record.Change{}
	for at := range s.left {
		if at.subject == t.ID && at.aspect == a {
			members[strings.ToLower(at.item)] = record.Change{Subject: t.ID, Aspect: a, Item: at.item}
		}
	}
	for _, m := range old.Members.Nodes {
		members[strings.ToLower(m.Name)] = record.Change{Subject: t.ID, Aspect: a, Item: m.Name, Before: record.On}
	}
	for _, name := range names {
		c, listed := members[strings.ToLower(name)]
		if !listed {
			c = record.Change{Subject: t.ID, Aspect: a, Item: name}
		}
		c.After = onOff(how != removing)
		s.add(c)
	}
	if how != replacing {
		return
	}
	for _, name := range names {
		delete(members, strings.ToLower(name))
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		s.add(members[name])
	}
}

type label struct{ Name, Color, Description string }

func (s *step) removeLabelByID() {
	var found struct {
		label
		Repository struct{ ID string }
	}
	err := s.ask(owners.Question{About: s.about, Fields: "...on Label{name color description repository{id}}"}, &found)
	s.removeLabel(found.Repository.ID, found.label, err)
}

func (s *step) removeLabelByName() {
	var home struct {
		ID    string
		Label label
	}
	selection := "id label(name:" + owners.Quote(s.pathFrom(1)) + "){name color description}"
	err := s.ask(owners.Question{About: s.about, Of: owners.Home, Fields: selection}, &home)
	s.removeLabel(home.ID, home.Label, err)
}

func (s *step) removeLabel(repository string, old label, err error) {
	if err != nil {
		s.unknown(record.RemovedLabel, err)
		return
	}
	s.add(record.Change{
		Subject: repository, Aspect: record.RemovedLabel, Item: old.Name, Before: onOff(old.Name != ""),
		Extra: map[string]string{"color": old.Color, "description": old.Description},
	})
}
