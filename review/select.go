package review

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/review/internal/prose"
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

// filterOr falls back on a looser test if the exact one keeps nothing.
func filterOr[T any](all []T, exact, loose func(T) bool) []T {
	if kept := filter(all, exact); len(kept) > 0 {
		return kept
	}
	return filter(all, loose)
}

// among returns the threads that s picks. A path is taken in part, and a line
// as inside a range, only if no thread of the pull request is exactly there.
func (s Selector) among(threads []*Thread) []*Thread {
	if s.Comment != "" {
		threads = filter(threads, func(t *Thread) bool {
			return slices.ContainsFunc(t.Comments, func(c Comment) bool { return commentNumber(c.URL) == s.Comment })
		})
	}
	if s.Path != "" {
		want := fromRoot(s.Path)
		threads = filterOr(threads,
			func(t *Thread) bool { return t.Path == want },
			func(t *Thread) bool { return strings.HasSuffix(t.Path, "/"+want) })
	}
	if s.Match != "" {
		want := prose.Fold(s.Match)
		threads = filter(threads, func(t *Thread) bool { return want != "" && t.says(want) })
	}
	if s.Line != 0 {
		threads = filterOr(threads,
			func(t *Thread) bool { return t.Line == s.Line },
			func(t *Thread) bool { return t.startLine != 0 && t.startLine <= s.Line && s.Line <= t.Line })
	}
	return threads
}

func (t *Thread) says(folded string) bool {
	if t.readings == nil {
		t.readings = []string{prose.Fold(t.First().Body), prose.Fold(prose.Rendered(t.First().Body))}
	}
	return slices.ContainsFunc(t.readings, func(reading string) bool { return strings.Contains(reading, folded) })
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
	all := s.among(pr.Threads)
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
	lines := []string{"Each of these picks one thread:"}
	for _, t := range threads[:min(len(threads), maxCandidates)] {
		flags := pr.placeFlags(t)
		if flags == "" {
			flags = pr.Flags(t)
		}
		lines = append(lines, fmt.Sprintf("  %s  # %s: %s", flags, t.First().Author, t.Gist(80)))
	}
	if rest := len(threads) - maxCandidates; rest > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more, which this lists: %s", rest, pr.command("threads", "--all")))
	}
	return lines
}

// List returns the threads that s fits and, if author is set, that this login opened.
func (pr *PullRequest) List(s Selector, author string, resolvedToo bool) []*Thread {
	threads := pr.Threads
	namesNoFile := s.Path != "" && len(Selector{Path: s.Path}.among(threads)) == 0
	if namesNoFile {
		folder := fromRoot(s.Path) + "/"
		threads = filter(threads, func(t *Thread) bool { return strings.HasPrefix(t.Path, folder) })
		s.Path = ""
	}
	threads = s.among(threads)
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
