package capture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/owners"
)

// In characters.
const (
	maxQuote = 60
	maxLine  = 300
	shortOID = 7
)

// line words the write for the journal.
func (r *reading) line() string {
	words := slices.DeleteFunc(slices.Clone(r.words), func(said string) bool { return said == "" })
	return printable.Excerpt(printable.Line(r.mask(strings.Join(words, ", "))), maxLine)
}

// The words for the aspects that are on or off.
var switches = map[record.Aspect]struct{ on, off string }{
	record.Draft:        {on: "made a draft", off: "ready for review"},
	record.Resolved:     {on: "resolved", off: "unresolved"},
	record.Lock:         {on: "locked", off: "unlocked"},
	record.Pin:          {on: "pinned", off: "unpinned"},
	record.AutoMerge:    {on: "+auto-merge", off: "-auto-merge"},
	record.SubIssue:     {on: "+sub-issue", off: "-sub-issue"},
	record.Merged:       {on: "merged"},
	record.ProjectField: {on: "set a project field", off: "cleared a project field"},
}

// What stands before the item, for the aspects that have many.
var itemPrefixes = map[record.Aspect]string{
	record.Label: "", record.Assignee: "@", record.Reaction: "reaction ", record.RemovedLabel: "label ",
}

func (s *step) describe(c record.Change) string {
	sign, words := "+", switches[c.Aspect].on
	if c.After == "" {
		sign, words = "-", switches[c.Aspect].off
	}
	if prefix, hasMany := itemPrefixes[c.Aspect]; hasMany {
		return sign + prefix + c.Item
	}
	deed := s.action.Deed
	switch c.Aspect {
	case record.Title, record.Body, record.Base:
		return fmt.Sprintf("%s: %s → %s", c.Aspect, s.quote(c.Before), s.quote(c.After))
	case record.Milestone:
		return fmt.Sprintf("milestone: %s → %s", s.quote(c.Extra["before"]), s.quote(c.Extra["after"]))
	case record.State:
		return fmt.Sprintf("state: %s → %s", stateWords(c.Before), stateWords(c.After))
	case record.Ref:
		return fmt.Sprintf("%s: %s → %s", shortRef(c.Item), oidWords(c.Before), oidWords(c.After))
	case record.Posted:
		return fmt.Sprintf("+%s: %s", deed.Noun, s.quote(c.After))
	case record.RemovedComment:
		return fmt.Sprintf("-%s: %s", deed.Noun, s.quote(c.Before))
	case record.Opened:
		return fmt.Sprintf("+%s: %s", deed.Noun, s.quote(orEmpty(deed.Title)))
	case record.Reviewed:
		return "+review: " + stateWords(s.input.text("event"))
	default:
		return words
	}
}

// quote masks a text before it cuts it, since part of a credential would not be recognised.
func (r *reading) quote(text string) string {
	oneLine := strings.Join(strings.Fields(r.mask(text)), " ")
	return `"` + printable.Excerpt(oneLine, maxQuote) + `"`
}

func stateWords(state string) string {
	return strings.NewReplacer(":", " as ", "_", " ").Replace(strings.ToLower(state))
}

func oidWords(oid string) string { return cmp.Or(oid[:min(len(oid), shortOID)], "none") }

// placeOf returns where an action lands, with the number that a REST path gives.
func placeOf(c *gate.Case, a write.Action) owners.Place {
	place := c.PlaceOf(a)
	for _, target := range a.Targets { // a label's ID may come before its issue's
		if other := c.Facts.Places[target]; place.Number == 0 && other.Number != 0 {
			place = other
		}
	}
	place.Number = cmp.Or(place.Number, numberInPath(a))
	return place
}

// link returns the address of what was written. The one in the answer may be empty.
func (w *witness) link(inAnswer string) string {
	if w.found != nil {
		inAnswer = cmp.Or(inAnswer, w.found.link)
	}
	if inAnswer != "" || len(w.c.Write.Actions) == 0 {
		return inAnswer
	}
	place := placeOf(w.c, w.c.Write.Actions[0])
	if place.Name.Repo == "" {
		return ""
	}
	home := "https://" + place.Name.Host + "/" + place.Name.FullName()
	switch {
	case place.Number == 0:
		return home
	case strings.HasPrefix(place.Type, "PullRequest"):
		return fmt.Sprintf("%s/pull/%d", home, place.Number)
	}
	return fmt.Sprintf("%s/issues/%d", home, place.Number) // which leads on to a pull request
}
