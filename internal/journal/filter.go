package journal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/duration"
	"github.com/safegh/safegh/internal/kinds"
	"github.com/safegh/safegh/internal/repo"
)

// A Filter picks the entries that meet each of its fields. One that is left zero picks all.
type Filter struct {
	IDs      []string  // any of these
	Session  string    // in full
	Since    time.Time // at or after
	Outcomes []Outcome // any of these
	Kinds    kinds.Set // any of these
	// Repo is a repository or an owner that the entry's target or link names. With no host, it is on any.
	Repo  repo.Name
	Limit int // the newest so many
}

// Picks reports whether e meets the filter.
func (f Filter) Picks(e *Entry) bool {
	switch {
	case len(f.IDs) > 0 && !slices.Contains(f.IDs, e.ID):
		return false
	case f.Session != "" && f.Session != e.Session:
		return false
	case e.Time.Before(f.Since):
		return false
	case len(f.Outcomes) > 0 && !slices.Contains(f.Outcomes, e.Outcome):
		return false
	case f.Kinds != 0 && !f.Kinds.Overlaps(e.Kinds):
		return false
	}
	return f.Repo.Owner == "" || f.covers(e.URL) || slices.ContainsFunc(e.Targets(), f.covers)
}

// covers reports whether a target, such as acme/widgets#7, or a link is in the filter's repository.
func (f Filter) covers(place string) bool {
	place, _, _ = strings.Cut(place, "#")
	name, err := repo.ParsePattern(place, repo.PublicHost)
	wanted := f.Repo
	wanted.Host = cmp.Or(wanted.Host, name.Host)
	return err == nil && wanted.Covers(name)
}

// Targets returns the places that a write's entry names.
func (e *Entry) Targets() []string { return strings.Split(e.Target, ", ") }

// Outcomes lists them all.
func Outcomes() []Outcome {
	return []Outcome{Sent, Failed, Unknown, Redirected, Refused, Warned, Cleaned, Saved, Undone}
}

// ParseOutcome reads an outcome's name, in any letter case.
func ParseOutcome(name string) (Outcome, error) {
	var names []string
	for _, outcome := range Outcomes() {
		if strings.EqualFold(strings.TrimSpace(name), string(outcome)) {
			return outcome, nil
		}
		names = append(names, string(outcome))
	}
	return "", fmt.Errorf("%q is not an outcome; the outcomes are %s", name, strings.Join(names, ", "))
}

// ParseSince reads the value of --since: a while before now (30m, 8h, 2d), or a date
// with or without a time. One that names no zone is in now's.
func ParseSince(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	if while, err := duration.Parse(strings.ToLower(text)); err == nil {
		return now.Add(-while), nil
	}
	layouts := []string{
		time.DateOnly, time.DateTime, time.RFC3339, "2006-01-02 15:04", "2006-01-02T15:04", "2006-01-02T15:04:05",
	}
	for _, layout := range layouts {
		if at, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf(
		"--since %q is not a duration such as 30m, 8h or 2d, or a date such as 2026-01-31 or '2026-01-31 18:00'", text)
}
