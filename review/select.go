package review

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/printable"
)

const maxCandidates = 20

// A Selector picks a thread. Each field that is set narrows the choice.
type Selector struct {
	Match   string // text from the first comment
	Path    string // whole, or its last parts
	Line    int
	Comment string // the number of any of its comments, from a link
}

// flags spells s as the command line does.
func (s Selector) flags() []string {
	var words []string
	if s.Match != "" {
		words = append(words, "--match", s.Match)
	}
	if s.Path != "" {
		words = append(words, "--path", s.Path)
	}
	if s.Line != 0 {
		words = append(words, "--line", strconv.Itoa(s.Line))
	}
	return words
}

func (s Selector) String() string {
	if s.Comment != "" {
		return strings.TrimSpace("the link to comment " + s.Comment + " " + printable.Command(s.flags()...))
	}
	s.Match = printable.Excerpt(s.Match, 80)
	return printable.Command(s.flags()...)
}

func filter[T any](all []T, keep func(T) bool) []T {
	kept := []T{}
	for _, item := range all {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// scope returns the threads that the link and the path of s leave.
func (pr *PullRequest) scope(s Selector) *group {
	g := pr.indexed().all
	if s.Comment != "" {
		g = pr.indexed().withComment(s.Comment)
	}
	if s.Path != "" {
		g = g.onPath(fromRoot(s.Path))
	}
	return g
}

// among returns the threads of g that the text and the line of s pick.
// A line is taken as inside a range only if none of those threads is exactly there.
func (s Selector) among(g *group) []*Thread {
	if s.Line == 0 {
		return g.saying(s.Match)
	}
	if exact := g.onLine(s.Line).saying(s.Match); len(exact) > 0 {
		return exact
	}
	holdsLine := func(t *Thread) bool { return t.startLine != 0 && t.startLine <= s.Line && s.Line <= t.Line }
	return filter(g.saying(s.Match), holdsLine)
}

// pick returns the one thread that s selects among those that are resolved, or
// those that are open. Failing that, a thread on the other side counts if done
// says that the job was finished there, so that a command can be run again.
func (pr *PullRequest) pick(s Selector, resolved bool, done func(*Thread) bool) (*Thread, error) {
	state, otherState := "open", "resolved"
	if resolved {
		state, otherState = otherState, state
	}
	onSide := func(t *Thread) bool { return t.IsResolved == resolved }
	all := s.among(pr.scope(s))
	matches := filter(all, onSide)
	switch finished := filter(all, done); {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		reason := fmt.Sprintf("%d %s threads of %s fit %s", len(matches), state, pr, s)
		if s == (Selector{}) {
			reason = fmt.Sprintf("%s has %d %s threads, and no flag picks one", pr, len(matches), state)
		}
		return nil, decision.Refuse(decision.AmbiguousMatch, reason, pr.candidates(matches)...)
	case len(finished) > 0:
		return finished[len(finished)-1], nil
	}
	side := filter(pr.Threads, onSide)
	reason := fmt.Sprintf("no %s thread of %s fits %s", state, pr, s)
	if len(side) == 0 {
		reason = fmt.Sprintf("%s has no %s threads", pr, state)
	}
	var hints []string
	if len(all) > 0 && s != (Selector{}) {
		where := printable.Line(all[0].Place())
		hints = append(hints, fmt.Sprintf("The thread at %s fits, but is %s.", where, otherState))
	}
	return nil, decision.Refuse(decision.NoMatch, reason, append(hints, pr.candidates(side)...)...)
}

func (pr *PullRequest) candidates(threads []*Thread) []string {
	if len(threads) == 0 {
		return []string{"This lists its threads: " + pr.command("threads", "--all")}
	}
	pr.refreshIndex()
	lines := []string{"Each of these picks one thread:"}
	for _, t := range threads[:min(len(threads), maxCandidates)] {
		flags := pr.placeFlags(t)
		if flags == "" {
			flags = pr.flagsOf(t)
		}
		lines = append(lines, fmt.Sprintf("  %s  # %s: %s", flags, t.First().Byline(), t.Gist(80)))
	}
	if rest := len(threads) - maxCandidates; rest > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more, which this lists: %s", rest, pr.command("threads", "--all")))
	}
	return lines
}

// List returns the threads that s fits and, if author is set, that this login opened.
func (pr *PullRequest) List(s Selector, author string, resolvedToo bool) []*Thread {
	pr.refreshIndex()
	g := pr.scope(s)
	if namesNoFile := s.Path != "" && len(pr.scope(Selector{Path: s.Path}).threads) == 0; namesNoFile {
		inFolder := func(t *Thread) bool { return strings.HasPrefix(t.Path, fromRoot(s.Path)+"/") }
		g = &group{threads: filter(pr.scope(Selector{Comment: s.Comment}).threads, inFolder)}
	}
	threads := s.among(g)
	if !resolvedToo {
		threads = filter(threads, func(t *Thread) bool { return !t.IsResolved })
	}
	return filter(threads, func(t *Thread) bool { return author == "" || t.openedBy(author) })
}

func (t *Thread) openedBy(login string) bool {
	isViewers := login == "@me" && t.First().own
	return isViewers || sameLogin(t.First().Author, login)
}

// fromRoot spells a path as GitHub does, without a leading ./ or /.
func fromRoot(typed string) string { return strings.TrimPrefix(path.Clean(typed), "/") }
