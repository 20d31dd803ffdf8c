package review

import (
	"path"

	"github.com/safegh/safegh/internal/printable"
)

// Flags returns the fewest arguments that select t alone, among the threads that
// are as open or as resolved as it is. Where no flags can, that is a link to it.
// A line is never given by itself: after a push it could be another file's.
func (pr *PullRequest) Flags(t *Thread) string {
	pr.refreshIndex()
	return pr.flagsOf(t)
}

// FlagsOfEach returns the [PullRequest.Flags] of many threads, in a time that grows only with their number.
func (pr *PullRequest) FlagsOfEach(threads []*Thread) map[*Thread]string {
	pr.refreshIndex()
	flags := make(map[*Thread]string, len(threads))
	for _, t := range threads {
		flags[t] = pr.flagsOf(t)
	}
	return flags
}

func (pr *PullRequest) flagsOf(t *Thread) string {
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

// peers returns the threads on t's side that are at the path and the line of s.
func (pr *PullRequest) peers(t *Thread, s Selector) *group {
	g := pr.scope(s)
	if s.Line != 0 {
		g = g.onLine(s.Line)
	}
	return pr.indexed().sideOf(t, g)
}

func (pr *PullRequest) flagsIfAlone(t *Thread, s Selector) string {
	if peers := pr.peers(t, s).threads; len(peers) != 1 || peers[0] != t {
		return ""
	}
	return s.printableFlags()
}

// phraseFlags adds to s the first phrase of t's that none of its peers says.
func (pr *PullRequest) phraseFlags(t *Thread, s Selector) string {
	peers := pr.peers(t, s)
	for s.Match = range t.read().Phrases() {
		if peers.onlySaying(s.Match) != t {
			continue
		}
		if flags := s.printableFlags(); flags != "" {
			return flags
		}
	}
	return ""
}

// printableFlags spells s for a shell, or is "" if printing would change it.
func (s Selector) printableFlags() string {
	flags := printable.Command(s.flags()...)
	if flags != printable.Line(flags) {
		return ""
	}
	return flags
}
