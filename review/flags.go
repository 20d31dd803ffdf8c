package review

import (
	"path"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/review/internal/prose"
)

const (
	phraseWords    = 3   // enough to read as words from the comment
	maxPhrases     = 200 // that are tried
	maxPhraseBytes = 60
)

// Flags returns the fewest arguments that select t alone, among the threads that
// are as open or as resolved as it is. Where no flags can, that is a link to it.
// A line is never given by itself: after a push it could be another file's.
func (pr *PullRequest) Flags(t *Thread) string {
	for _, narrowed := range []Selector{{Path: path.Base(t.Path)}, {Path: t.Path}} {
		if flags := pr.flagsIfAlone(t, narrowed); flags != "" {
			return flags
		}
	}
	if flags := pr.phraseFlags(t, Selector{}); flags != "" {
		return flags
	}
	if flags := pr.placeFlags(t); flags != "" {
		return flags
	}
	for _, narrowed := range []Selector{{Path: t.Path}, {Path: t.Path, Line: t.Line}} {
		if flags := pr.phraseFlags(t, narrowed); flags != "" {
			return flags
		}
	}
	return printable.Command(printable.Line(t.First().URL))
}

// placeFlags returns t's path and line as flags, or "" if they do not select it alone.
func (pr *PullRequest) placeFlags(t *Thread) string {
	return pr.flagsIfAlone(t, Selector{Path: t.Path, Line: t.Line})
}

// rivals returns the other threads on t's side that s fits.
func (pr *PullRequest) rivals(t *Thread, s Selector) []*Thread {
	isRival := func(other *Thread) bool { return other != t && other.IsResolved == t.IsResolved }
	return filter(s.among(pr.Threads), isRival)
}

func (pr *PullRequest) flagsIfAlone(t *Thread, s Selector) string {
	flags := printable.Command(s.flags()...)
	if flags != printable.Line(flags) || !slices.Contains(s.among(pr.Threads), t) || len(pr.rivals(t, s)) > 0 {
		return ""
	}
	return flags
}

// phraseFlags adds to s the first words of t's that no rival says.
func (pr *PullRequest) phraseFlags(t *Thread, s Selector) string {
	rivals, words := pr.rivals(t, s), strings.Fields(prose.Fold(prose.Rendered(t.First().Body)))
	for start := range min(len(words), maxPhrases) {
		phrase := strings.Join(words[start:min(start+phraseWords, len(words))], " ")
		s.Match = strings.Trim(phrase, `.,:;!?"'()`)
		saysIt := func(rival *Thread) bool { return rival.says(s.Match) }
		if s.Match == "" || len(s.Match) > maxPhraseBytes || slices.ContainsFunc(rivals, saysIt) {
			continue
		}
		if flags := printable.Command(s.flags()...); flags == printable.Line(flags) && t.says(prose.Fold(s.Match)) {
			return flags
		}
	}
	return ""
}
