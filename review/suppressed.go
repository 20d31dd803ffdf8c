package review

import (
	"slices"

	"github.com/safegh/safegh/review/internal/prose"
	"github.com/safegh/safegh/review/internal/suppressed"
)

// A Finding is one that Copilot left only in a folded section of its review.
type Finding struct {
	Path       string `json:"path"` // empty if it names none
	Line       int    `json:"line"`
	Body       string `json:"body"`
	CoversHead bool   `json:"coversHead"`
}

// Place returns path:line, or the path alone.
func (f Finding) Place() string { return place(f.Path, f.Line) }

// suppressed returns Copilot's findings that are in no thread, each once, newest first.
// It looks in every review: Copilot does not always repeat a finding that still holds.
func (d *Digest) suppressed(verdicts []verdict) []Finding {
	type remark struct{ path, text string }
	remarkOf := func(path, body string) remark { return remark{path: path, text: prose.Fold(prose.Rendered(body))} }
	known := map[remark]bool{}
	for _, t := range d.Threads {
		known[remarkOf(t.Path, t.First().Body)] = true
	}
	all := []Finding{}
	for _, v := range slices.Backward(verdicts) {
		if !sameLogin(v.author, copilot) {
			continue
		}
		for _, f := range suppressed.In(v.body) {
			if key := remarkOf(f.Path, f.Body); !known[key] {
				known[key] = true
				all = append(all, Finding{Path: f.Path, Line: f.Line, Body: f.Body, CoversHead: v.commit == d.HeadRefOid})
			}
		}
	}
	return all
}
