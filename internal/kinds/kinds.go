// Package kinds names what a write does, in the words of the policy and the journal.
package kinds

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A Set holds any number of kinds, joined with |. Its JSON is an array of their names.
type Set uint32

// The kinds, in the order of their names.
const (
	Comment Set = 1 << iota
	Review
	Approve
	Resolve
	Create
	Edit
	Label
	Close
	Merge
	Commit
	Release
	Workflow
	Secret
	Delete
	Settings
	Other

	All = Other<<1 - 1
)

var names = [...]string{
	"comment", "review", "approve", "resolve", "create", "edit", "label", "close",
	"merge", "commit", "release", "workflow", "secret", "delete", "settings", "other",
}

// Parse reads one kind's name, in any letter case.
func Parse(name string) (Set, error) {
	at := slices.Index(names[:], strings.ToLower(strings.TrimSpace(name)))
	if at < 0 {
		return 0, fmt.Errorf("%q is not a kind of write; the kinds are %s", name, All)
	}
	return 1 << at, nil
}

// Overlaps reports whether the two sets share a kind.
func (s Set) Overlaps(other Set) bool { return s&other != 0 }

// Names lists the set's kinds.
func (s Set) Names() []string {
	listed := []string{}
	for at, name := range names {
		if s.Overlaps(1 << at) {
			listed = append(listed, name)
		}
	}
	return listed
}

func (s Set) String() string { return strings.Join(s.Names(), ", ") }

// MarshalJSON gives the array of names.
func (s Set) MarshalJSON() ([]byte, error) { return json.Marshal(s.Names()) }

// UnmarshalJSON takes a name that a later release added for [Other], so that its records still open.
func (s *Set) UnmarshalJSON(text []byte) error {
	var listed []string
	if err := json.Unmarshal(text, &listed); err != nil {
		return err
	}
	*s = 0
	for _, name := range listed {
		kind, err := Parse(name)
		if err != nil {
			kind = Other
		}
		*s |= kind
	}
	return nil
}
